/* The names that let, an index and a loop bind, and how they are told from dice. */
#ifndef ND_NOTATION_NAMES_H
#define ND_NOTATION_NAMES_H

#include "notation/operand.h"

/* The depth of the name's binding, or p->name_count if it is not in scope. */
size_t nd_find_name(const nd_parser *p, nd_name name);

/* Whether the word that begins an operand is a die, as in d6, and not a name, as in dmg. */
bool nd_sees_one_die(const nd_parser *p);

/* Whether the token is this whole word, and no name in scope. */
bool nd_sees_unbound(const nd_parser *p, const char *word);

/* Reads a name that is in scope, and any "[i]" after it. */
ndice_status nd_parse_name(nd_operand *out, nd_parser *p, uint32_t offset);

/* Notes that the dice of an ND_NODE_NAME are looked at, or refuses one that holds none. */
ndice_status nd_look_at(const nd_node *name, nd_parser *p);

/* A name that is not in scope, for a rewrite: the letter, with a number if it needs one. */
typedef struct {
    char text[16];
} nd_spare_name;
nd_spare_name nd_find_spare_name(const nd_parser *p, char letter);

/* Reads "name =", for a name that is free. The caller brings it into scope. */
ndice_status nd_read_new_name(nd_name *name, nd_parser *p);

#endif
