#include "curve.h"

#include <stdatomic.h>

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

static bool is_called(const struct curve *curve, const char *name)
{
    const char *nist_name = EC_curve_nid2nist(curve->nid);

    return OPENSSL_strcasecmp(name, curve->name) == 0 ||
           (nist_name && OPENSSL_strcasecmp(name, nist_name) == 0);
}

const struct curve *curve_named(const char *name)
{
    const char *own_name;
    int nid;

    for (const struct curve *curve = known_curves; curve; curve = curve->next)
        if (is_called(curve, name))
            return curve;
    nid = curvecard_curve_nid(name);
    if (!(own_name = OSSL_EC_curve_nid2name(nid)))
        return &unnamed;
    return OPENSSL_strcasecmp(name, own_name) == 0 ? add_curve(nid) : curve_named(own_name);
}
