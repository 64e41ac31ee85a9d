"""Spanish."""

from streams.styles.tables.table import Table, words

SPANISH = Table(
    common=words("""
        las pero muy estoy yo usted qué cómo cuándo sí gracias hola buenos días mañana hoy
        tengo creo interrogación exclamación nueva nuevo línea párrafo cuatro siete ocho nueve
        diez veinte treinta ciento tiene tienes puede puedo puedes quiero ahora también después
        entonces bueno mucho eso esto hasta dónde están estaba fue hacer hace cuando ella ellos
        nosotros cuarenta cincuenta
    """),
    shared=words("""
        el los la del al un una uno por para con está estás esta este vamos nos bien coma signo dos
        tres cinco de que en no a o es se me te le lo mi tu su si ya como más son ser ha he sin todo
        nada aquí punto casa favor porque sobre entre va y hay
    """),
    fillers=words("eh ehh em ehm emm"),
    fillers_with_meaning=words("eh em"),
    after_word={
        "coma": ",",
        "punto": ".",
        "punto final": ".",
        "punto y seguido": ".",
        "punto y coma": ";",
        "dos puntos": ":",
        "signo de interrogación": "?",
        "signo de exclamación": "!",
        "puntos suspensivos": "...",
    },
    between_words={"guion": "-", "guión": "-"},
    pairs={
        '"_"': (("abrir comillas", "abre comillas"), ("cerrar comillas", "cierra comillas")),
        "(_)": (
            ("abrir paréntesis", "abre paréntesis"),
            ("cerrar paréntesis", "cierra paréntesis"),
        ),
        "¿_?": (("abrir interrogación",), ("cerrar interrogación",)),
        "¡_!": (("abrir exclamación",), ("cerrar exclamación",)),
    },
    line_breaks={
        "nueva línea": "\n",
        "nuevo párrafo": "\n\n",
        "punto y aparte": ".\n\n",
        "nueva viñeta": "\n-",
    },
    ambiguous=frozenset(
        ["coma", "punto", "punto final", "dos puntos", "guion", "guión", "nueva línea"]
    ),
    determiners=words("""
        el la los las un una unos al del este esta ese esa estos esos mi tu su nuestro nuestra cada
        ningún ninguna algún otro otra qué
    """),
    prepositions=words("de a en con sin por para hasta desde"),
    modifiers=words("""
        palabra buen gran primer último cierto tal mismo que no se lo me te le usted él ella nadie
        favor niño puso poner pone ganó perdió tengo tiene hay hacer hace
    """),
    heads=words("inducido etílico flotante"),
    verbs=words("es son era está fue falta"),
    openers=words("yo cómo qué cuándo dónde gracias pero espero te nos"),
    greetings=words("hola querido querida estimado estimada buenos buenas saludos gracias un"),
    closers=words("mañana hoy pronto bien gracias aquí ahora"),
    take_backs=("borra eso",),
    listen_for=("signo de interrogación", "signo de exclamación", "nuevo párrafo"),
)  # fmt: skip
