"""What the rules need to know of Chinese. Each dictionary is loaded only once it is needed."""

import re

HAN = re.compile(r"[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")


def words(text: str) -> list[str]:
    """Joined, they give the text back."""
    import rjieba

    return list(rjieba.cut(text))
