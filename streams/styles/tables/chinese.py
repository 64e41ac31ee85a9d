"""Chinese, in Simplified characters. Traditional text is looked up by its Simplified form."""

from streams.styles.tables.table import Table, words


def _paired(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return tuple(side + name for side in "左前开上"), tuple(side + name for side in "右后关闭反下")


CHINESE = Table(
    common=frozenset(),
    shared=frozenset(),
    fillers=words("嗯 呃"),
    fillers_with_meaning=words("额 唔 um uh em emm"),
    after_word={
        "逗号": "，", "句号": "。", "问号": "？", "感叹号": "！", "叹号": "！", "惊叹号": "！",
        "冒号": "：", "分号": "；", "顿号": "、", "省略号": "……", "破折号": "——",
    },
    pairs={
        "“_”": _paired("引号"),
        "‘_’": _paired("单引号"),
        "（_）": _paired("括号"),
        "《_》": _paired("书名号"),
    },
    line_breaks={"换行": "\n", "另起一行": "\n", "新段落": "\n\n", "另起一段": "\n\n"},
    ambiguous=frozenset(),
    determiners=words("""
        个 一个 这个 那个 每个 哪个 两个 三个 几个 这些 那些 一些 这种 一串 一堆 很多 许多 所有 无数
        打个 加个 画个 画上 划上 打上 加上 写上 画下 画 划
    """),
    prepositions=words("用 以 把 按 和 与 或 或者 跟 及 在 被 关于"),
    modifiers=words("""
        是 不是 还是 有 没有 加 打 缺 少 漏 缺少 使用 输入 删除 删掉 去掉 添加 改成 换成 写成 变成
        少了 多了 漏了 缺了 加了 用了 不要 不用 需要 中文 英文 全角 半角 叫 充满 写满了 满脸 满头
        满脑子 黑人 中文的 英文的
    """),
    heads=words("的 符 键 和 与 或 之间 分隔 隔开 分开 结尾 表示 代表 用法 越来越 吗 呢 了"),
    verbs=words("是 有 会 要 应该 可以"),
    openers=frozenset(),
    greetings=words("亲爱 尊敬 你好 您好 各位"),
    closers=words("我 你 他 她 我们 你们 他们"),
    adjective_endings=("的", "大", "小", "圆满", "完美"),
    has_capitals=False,
    take_backs=("删掉上一句", "删除上一句", "撤回上一句", "刚才那句不算"),
    listen_for=(),
)  # fmt: skip

# After one of these, 换行 is the sentence's verb.
BEFORE_VERB = words("""
    自动 强制 手动 不 不能 不会 别 要 会 就会 能 没法 无法 可以 必须 怎么 如何 支持 这里 哪里 回车
""")
# With one of these after it, a filler is a word or is reported: 呃逆, 他嗯了一声.
AFTER_MEANT_FILLER = words("逆 哼 啊啊 了 一声 两声 几声 地 字")
# No comma follows these, unless a filler does.
LEADING = words("""
    我 你 他 她 们 的 是 在 把 被 给 和 跟 从 到 去 用 要 想 有 个 就 很 会 能 请 觉得 认为 可以
    应该 可能 打算 因为 如果 今天 明天 昨天
""")

# Corrections. The weak markers also deny what follows, as in 是周二不是周三.
MARKERS = words("不对 我是说 我的意思是 应该是 说错了 哦不 噢不 啊不")
WEAK_MARKERS = words("不 不是")
BESIDE_MARKERS = words("是 哦 噢 啊 哎 等等 抱歉 不好意思 对不起")
# With one of these before the marker, or right after the new words, two things are compared.
DENIALS = words("不是 并非 以为 说是 写的 写成 写着")
VERDICTS = words("才 也 都 对 不对 更 比较 是 就是 吗 呢")
DAYTIMES = words("凌晨 清晨 早上 早晨 上午 中午 下午 傍晚 晚上 夜里 半夜 今晚 明晚 昨晚 今早 明早")
WEEK = words("周 星期 礼拜")
KINDS = {
    "day": rf"(?:[上下这本]个?)?(?:{'|'.join(WEEK)})(?:[一二三四五六日天]|[1-7](?![\d次个天]))"
    "|大?[今明后昨前]天",
    "year": "[今明后去前]年",
    "daytime": "|".join(DAYTIMES),
    "colour": "[深浅]?[红橙黄绿青蓝紫粉棕黑白灰金银](?:色|(?=的))",
    "side": "[左右东南西北][边侧面]|[左右][转拐]",
    "nr": "[小老][王李张刘陈杨黄赵吴周徐孙马朱胡郭何林]",
}

# Numbers. Even a single digit is written in figures before a measure.
MONEY = words("元 块钱 美元 美金 欧元 英镑 日元 港币")
MEASURES = MONEY | words("""
    度 摄氏度 公里 米 厘米 毫米 英里 英寸 平方米 平米 公斤 克 毫克 斤 吨 升 毫升 小时 分钟 秒 秒钟
    毫秒 岁 倍 个百分点 个小时 月份
""")
COUNTERS = words("""
    个 位 名 人 只 条 张 本 件 台 辆 家 份 次 遍 页 层 楼 号 日 天 周 月 年 年代 世纪 周年 块 毛 分
    所 点 瓶 杯 箱 包 套 双 篇 首 部 场 间 座 架 颗 棵 种 项 笔 票 题 道 集 章 节 期 届 路 站 步 字
    行 股
""")
# What follows tells whether 三点 is an hour or three points.
AFTER_HOUR = words("""
    开会 的会 开始 结束 出发 集合 见(?!解) 到(?!位) 上班 下班 上课 下课 起床 准时 左右 以前 以后
    之前 之后
""")
POINTS = words("建议 意见 要求 原因 看法 想法 理由")
# Digits that are said one by one need one of these before or after them, unless they are many.
BEFORE_CODE = words("电话 手机 号 码 房间 拨 打 邮编")
AFTER_CODE = words("房间 室")
# After these, a number is rough, an ordinal, part of a fraction or a lunar date.
BEFORE_WORDS = words("几 第 初 分之 正月 腊月 大年")
# Idioms and names that the dictionary takes for numbers.
IDIOMS = words("""
    二百五(?!十) 双十一 双十二 十万八千里 三百六十行 十万个为什么 十二万分 十八层地狱 一百个放心
    张三 李四 王五 五月天 阳春三月 怀胎十月
""")
