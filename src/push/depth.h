/* How far the endless dice of a roll need ever be followed, proved before any table is made. */
#ifndef ND_PUSH_DEPTH_H
#define ND_PUSH_DEPTH_H

#include "push/push.h"

typedef struct {
    double reach;      /* at which an attempt meets the need; INFINITY if none is proved to */
    nd_int128 through; /* no exact row that the need leaves lies above it; it may be ND_INFINITE */
} nd_depth;

/* For the table of a closed vertex. Time O(nodes of the tree), and that of its parts' hulls. */
nd_depth nd_depth_for_need(nd_push *push, const nd_vertex *roll, nd_need need);

#endif
