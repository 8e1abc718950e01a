"""English function words.

The usual lists also drop "top", "back", "front", "full" and "thin", which describe products.
"""

_WORDS = """
    a about above after again against all also am an and another any are as at be because been
    before being below between both but by can cannot could did do does doing during each either
    even ever every few for from further had has have having he her here hers herself him himself
    his how however i if in into is it its itself just ll may me might more most much must my
    myself neither no nor not now of off on once only onto or other our ours ourselves out over own
    re same shall she should since so some such than that the their theirs them themselves then
    there these they this those though through to too under until up upon us ve very was we were
    what when where whether which while who whom whose why will with within without would yet you
    your yours yourself yourselves
"""

STOP_WORDS = frozenset(_WORDS.split())
