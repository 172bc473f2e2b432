/* Nested brackets as a tree, whatever the language. */
#ifndef CLI_READ_TREE_H
#define CLI_READ_TREE_H

#include "reader.h"

typedef struct node {
    const token *key;   /* or NULL */
    const token *token; /* a leaf's own, or a group's opening bracket */
    struct node *first, *next;
    size_t length;  /* of a group */
    size_t numbers; /* at any depth */
} node;

static inline bool is_group(const node *n)
{
    return opens(n->token);
}

/* The nest starts with an opening bracket. NULL after a refusal. */
node *parse_tree(reader *r, span nest);

#endif
