#include "curve.h"

#include <stdatomic.h>
#include <string.h>

#include <openssl/err.h>
#include <openssl/objects.h>

#include "software.h"

static const struct curve unnamed = {.nid = NID_undef, .name = "explicit"};

/* It only grows, and needs no lock, which a fork could copy in its locked state. Threads that race
 * may each add the same curve, to no harm. */
static _Atomic(const struct curve *) known_curves;

static void prepare_for_card(struct curve *curve)
{
    ERR_set_mark();
    curve->group = EC_GROUP_new_by_curve_name_ex(software.libctx, NULL, curve->nid);
    if (!curve->group || curvecard_curve_from_group(&curve->for_card, software.libctx,
                                                    curve->group) != CC_STATUS_OK) {
        EC_GROUP_free(curve->group);
        curve->group = NULL;
        curve->for_card = NULL;
    }
    ERR_pop_to_mark();
}

static const struct curve *add_curve(int nid)
{
    struct curve *curve = OPENSSL_zalloc(sizeof(*curve));

    if (!curve)
        return &unnamed;
    curve->nid = nid;
    curve->name = OSSL_EC_curve_nid2name(nid);
    prepare_for_card(curve);
    while (!atomic_compare_exchange_weak(&known_curves, &curve->next, curve))
        continue;
    return curve;
}

const struct curve *curve_named(const char *name)
{
    int nid;

    for (const struct curve *curve = known_curves; curve; curve = curve->next)
        if (strcmp(curve->name, name) == 0)
            return curve;
    nid = OBJ_sn2nid(name);
    return OSSL_EC_curve_nid2name(nid) ? add_curve(nid) : &unnamed;
}
