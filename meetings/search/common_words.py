"""Words that say nothing of a subject. Left out are those that are also names or English nouns."""

from meetings.search.words import fold

BY_LANGUAGE = {
    "en": """
        a about after again all also am an and any are aren as at be because been before being both
        but by can could couldn d did didn do does doesn doing don each for from had hadn has hasn
        have haven having he her here hers him his how i if in into is isn it its just ll m me my
        no nor not of oh ok okay on or our ours re s she should shouldn so some such t than that
        the their theirs them then there these they this those to too uh um us ve very was wasn we
        were weren what when where which while who whom whose why with would wouldn yeah yes you
        your yours
    """,
    "de": "aber auf das dass dem der des ein eine einen es für ich im ist nicht sie und wir zu",
    "es": "como de del el en la las lo los para pero por que se una y",
    "fr": "au avec c ce cette dans du elle est et il j je l le les mais ne nous pas qu qui un une",
    "it": "che della di e gli per",
    "nl": "dat een het ik niet voor zijn",
    "pt": "da em não o um uma",
    "ru": "а бы в вы да же за и из к как мы на не но ну о он она они от по с так то ты у что это я",
    "ko": "그 그리고 및 이 저",
}
# Already in the characters that `fold` gives, since it would load a dictionary for them.
CHINESE = """
    了 和 在 是 的 吗 呢 吧 啊 我 你 他 她 它 这 那 也 都 就 很 与 或 我们 你们 他们 她们 它们
    这个 那个 这些 那些 这样 那样 一个 一些 一下 什么 怎么 为什么 哪个 哪些 因为 所以 但是 而且
    或者 如果 然后 就是 还是 不是 没有 可以 已经 关于 对于 以及
"""
COMMON_WORDS = frozenset(
    [*fold(" ".join(BY_LANGUAGE.values())).split(), *map(" ".join, CHINESE.split())]
)
