"""The four status rules, applied as written and with no care for speed, to check the product by."""


def _grow(claims, arrows, claim_holds, link_holds):
    held = set()
    while True:
        grown = {("claim", claim) for claim in claims if claim_holds(claim, held)}
        grown |= {("link", arrow.id) for arrow in arrows if link_holds(arrow, held)}
        if grown == held:
            return held
        held = grown


def literal_standing(arrows, claims, fixed=None):
    """The live set and the firm set, as ("claim", id) and ("link", id), which also key `fixed`."""
    fixed = fixed or {}
    live, firm = set(), set()

    def links(kind, target):
        field = "target_link" if kind in ("undercuts", "underpins") else "target_claim"
        return {("link", a.id) for a in arrows if a.kind == kind and getattr(a, field) == target}

    def link_is_live(arrow, live):
        if ("link", arrow.id) in fixed:
            return fixed["link", arrow.id].live
        sourced = arrow.source_paper is not None or ("claim", arrow.source_claim) in live
        return sourced and not links("undercuts", arrow.id) & firm

    def claim_is_live(claim, live):
        if ("claim", claim) in fixed:
            return fixed["claim", claim].live
        return links("supports", claim) & live

    def link_is_firm(arrow, firm):
        if ("link", arrow.id) in fixed:
            return fixed["link", arrow.id].firm
        finding = arrow.source_paper is not None and arrow.basis == "finding"
        return (
            (finding or ("claim", arrow.source_claim) in firm)
            and not links("undercuts", arrow.id) & live
            and links("underpins", arrow.id) <= firm
        )

    def claim_is_firm(claim, firm):
        if ("claim", claim) in fixed:
            return fixed["claim", claim].firm
        return links("supports", claim) & firm and not links("rebuts", claim) & live

    while True:
        before = live, firm
        live = _grow(claims, arrows, claim_is_live, link_is_live)
        firm = _grow(claims, arrows, claim_is_firm, link_is_firm)
        if (live, firm) == before:
            return live, firm


def literal_statuses(arrows, claims):
    """The status of each of `claims`, and of each claim that an arrow touches."""
    arrows = list(arrows)
    claims = {*claims, *(a.source_claim for a in arrows), *(a.target_claim for a in arrows)}
    claims.discard(None)
    live, firm = literal_standing(arrows, claims)
    statuses = {}
    for claim in claims:
        rebutted = any(
            a.kind == "rebuts" and a.target_claim == claim and ("link", a.id) in live
            for a in arrows
        )
        if ("claim", claim) in firm:
            statuses[claim] = "supported"
        elif ("claim", claim) in live:
            statuses[claim] = "contested" if rebutted else "tentative"
        else:
            statuses[claim] = "opposed" if rebutted else "open"
    return statuses
