"""What the parts of a postal address look like. These are the pieces of the patterns in `addresses`."""

from pipeline.detection.words import any_of

ENGLISH_STREETS = any_of("""
    street, st, road, rd, avenue, ave, lane, ln, drive, dr, boulevard, blvd, close, court, ct, crescent, terrace, place,
    pl, square, sq, way, gardens, grove, mews, row, walk, parade, parkway, pkwy, highway, hwy, circle, trail, alley,
    plaza, hill, green, rise, quay, wharf, broadway, turnpike, pike, loop
""")
GERMAN_WORDS = """
    straße, strasse, strabe, str., str, weg, gasse, gässchen, platz, allee, damm, ufer, chaussee, steig, stieg, pfad,
    promenade, graben, twiete, zeile, straat, laan, gracht, plein, vägen, gatan, veien, vej
"""
ITALIAN_WORDS = """
    via, viale, v.le, piazza, p.zza, p.za, piazzale, piazzetta, corso, c.so, largo, vicolo, strada, contrada, località,
    borgo, lungomare, lungotevere, salita, calle, frazione, avenida, rua, paseo, ul.
"""
GERMAN_STREETS, ITALIAN_STREETS = any_of(GERMAN_WORDS), any_of(ITALIAN_WORDS)
FRENCH_STREETS = any_of("rue, avenue, boulevard, chemin, allée, impasse, quai, route, place")
US_STATES = any_of("""
    Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Georgia, Hawaii, Idaho,
    Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota,
    Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York, North Carolina,
    North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina, South Dakota, Tennessee, Texas,
    Utah, Vermont, Virginia, Washington, West Virginia, Wisconsin, Wyoming
""")
NO_STREETS = any_of("""
    arbeitsplatz, parkplatz, sitzplatz, stellplatz, tabellenplatz, listenplatz, startplatz, studienplatz, steckplatz,
    speicherplatz, lagerplatz, lösungsweg, rechenweg, rechtsweg, fluchtweg, rettungsweg, vertriebsweg, umweg, hinweg,
    rückweg, kopfzeile, fußzeile, schlagzeile, codezeile, lernpfad, supreme court, high court, district court,
    crown court, county court, hard drive, flash drive, google drive, the
""")

ROMANCE_LINKS = r"(?:(?:d(?:i|e|ei|el|ella|elle|ello|egli|a|al|u|es|e la)|e) |d(?:ell|e l)?')"
GERMAN_LINKS = r"(?:Am|An de[rnm]|Im|In de[rn]|Auf de[rm]|Zu[mr]|Beim?|Hinter de[rm]|Unter de[rnm]|Vor de[rm])"

WORD = r"\p{Lu}[\p{L}'-]{1,40}(?![\p{L}'-])"
BREAK = r"(?:,? ?\n[ \t]{0,40}|, {1,2}|,(?=\d{4,5} )| [-·•|] | {1,2})"
NO_QUANTITY = r"(?![\w%]|[.,:/]\d(?!\d{3,4} )| ?(?:[%€]|Uhr|km|mg|ml|Euro|EUR|Jahre|Tage|[Mm]in)\b)"
HOUSE_NUMBER = (
    r"\d{1,4}(?:[a-zA-Z]| [a-dA-D](?=[,\n]|$| \d))?(?: ?[/-] ?(?:\d{1,3}[a-z]?|[A-Za-z])\b){0,3}" + NO_QUANTITY
)
UNIT = (
    r"(?:(?i:flat|apt|apartment|suite|ste|unit|floor|room|building|wohnung|whg|top|stiege|tür|interno|int|scala|piano)"
    r"\.? (?:#|Nr\. ?)?(?:\d{1,4}[A-Za-z]?|[A-Z]\d{0,3})\b|#\d{1,4}[A-Z]?\b|\d\d?(?:st|nd|rd|th) [Ff]loor"
    r"|\d\d?\. (?:OG|Stock|Etage)(?: links| rechts)?)"
)
HOUSE_NAME = rf"(?:{WORD} ){{1,2}}(?:House|Cottage|Farm|Lodge|Court|Building|Mansions|Lane|Road|Street)"

TOWN = (
    rf"(?:(?:Bad|Sankt|St\.|San|Santa|Reggio|La|Castel|Monte|Neu|Alt|Groß|Klein|Schwäbisch) )?{WORD}"
    rf"(?:[ \n](?:am|an der|im|in der|ob der|vor der|bei|a\. ?d\.|[ai]\.|sul|di|del|al|in)[ \n]?{WORD}|/{WORD}"
    rf"|(?: {WORD}){{1,2}}(?= ?\(|[,.\n\t]|$))?"
    rf"(?: ?\({WORD}\)| [A-Z]{{2}}(?=[,.;\n\t]|$))?"
)
ENGLISH_TOWN = rf"(?:St\.? )?{WORD}(?: (?:upon |on |under )?{WORD}){{0,3}}"

UK_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b"
ENGLISH_POSTCODE = (
    rf"(?:{UK_POSTCODE.replace(' ', ' ?')}|\d{{5}}(?:-\d{{4}})?{NO_QUANTITY}"
    r"|[A-Z]\d[A-Z] ?\d[A-Z]\d\b|(?<=[A-Z]{2} )\d{4}\b)"
)
POSTCODE_AND_TOWN = (
    rf"(?:(?:D|A|CH|I|DE|AT|FL)[- ])?(?:\d{{4,5}}|\d\d-\d{{3}})(?: [A-Z]{{2}}(?= ))?(?:[ \n]| - | {{2}}){TOWN}"
)
