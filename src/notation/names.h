/* The names that let and indexed sums bind, and how they are told from dice. */
#ifndef ND_NOTATION_NAMES_H
#define ND_NOTATION_NAMES_H

#include "notation/operand.h"

/* The depth of the name's binding, or p->name_count if it is not in scope. */
size_t nd_find_name(const nd_parser *p, nd_name name);

/* Whether the word that begins an operand is a die, as in d6, and not a name, as in dmg. */
bool nd_sees_one_die(const nd_parser *p);

/* Reads a name that is in scope. */
ndice_status nd_parse_name(nd_operand *out, nd_parser *p, uint32_t offset);

/* Reads "name =", for a name that is free. The caller brings it into scope. */
ndice_status nd_read_new_name(nd_name *name, nd_parser *p);

#endif
