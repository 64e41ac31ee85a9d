"""Frequent words of languages that have no table, which speak against those that have one."""

from streams.styles.tables.table import words

_BY_LANGUAGE = {
    "Dutch": """
        het een ik niet van zijn dat voor maar heb hij naar ook wij zij ze jij jullie hebben heeft
        geen nog wel iets niets niemand iemand deze dit daar waar wat hoe veel goed moet kan zal
        gaat gaan komt staat zit ligt wordt werd waren ben bent op aan bij uit om nu mijn ons onze
        te twee drie nee weer toch al zo
    """,
    "Danish, Norwegian and Swedish": """
        og jeg ikke det på af av til och jag inte är att som har med hun han hon vi hvad hva hvor
        hvem hvordan hvorfor kan skal vil var fra ved meget mange noget noe nogen ingen alt min mit
        din dit vores mig dig sig meg deg seg godt nej nei tak takk tack eller om nu nå ud ut op
        denne dette også kun lige klar ett för till från
    """,
    "Icelandic and Faroese": "ég hann hún við að ekki hvað hvar",
    "Portuguese": """
        não você é uma dois duas três quatro com os eu ele ela eles muito obrigado obrigada tem
        tenho são mais foi meu minha seu sua isso isto também sim só há ao na nas da pelo pela estou
        quero preciso pode vou vai bom boa dia hoje amanhã agora aqui depois quando onde pouco
        momento minuto outro mas ou e
    """,
    "Italian": """
        che di è sono per della nel nella gli questo questa grazie ciao anche ho hai io noi voi più
        perché sempre tutto molto cosa ci
    """,
    "Polish, Czech, Slovak and the South Slavic languages": """
        nie się jest że jak ale czy co na od po za dla tylko jsem jsou není jako sem sam nije ali
        kao
    """,
    "Finnish, Estonian, Hungarian, Romanian and Turkish": """
        ei että hän olen oli mutta kui ning az egy hogy nem és și în cu pe nu sunt bir bu ve için
    """,
}
OTHER_WORDS = words(" ".join(_BY_LANGUAGE.values()))
