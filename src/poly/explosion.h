/* Dice that roll again and add. Split a die of total W into E, the faces that explode, and S, those
 * that stop. Then n endless dice are S^n / (W - E)^n, and one die with at most c extra rolls is
 *
 *     (sum over j < c of E^j S W^(c-j)) + E^c (E + S),  over W^(c+1).
 *
 * Both need a series in the powers of E, which is sparse when few faces explode.
 */
#ifndef ND_POLY_EXPLOSION_H
#define ND_POLY_EXPLOSION_H

#include "base/progress.h"
#include "poly/poly.h"
#include "poly/tuning.h"

typedef struct {
    const nd_poly *exploding; /* E, with at least one row */
    mpz_srcptr total;         /* W */
    uint64_t dice;            /* n, at least 1 */
    uint64_t levels;          /* D */
    int64_t end;              /* outcomes from here on are left out */
} nd_explosion;

/* The sum over j < D of C(n + j - 1, j) E^j W^(D-1-j); and E^D, unless `last_power` is NULL.
 * Time O(D^2 faces^2) products at most, and O(D) for a single exploding face. */
ndice_status nd_explosion_series(nd_poly *series, nd_poly *last_power,
                                 const nd_explosion *explosion, nd_progress *progress);

/* For a series of at most `rows` rows, and counts of `bits` bits. */
nd_cost nd_explosion_cost(double exploding_faces, double levels, double rows, double bits);

#endif
