import pytest

import inkout

FORMS = [
    "Per la paziente, data di nascita\n«07/03/1983», si è liberato un posto.",
    "Claim #\t«SF-1008»\t\t\tMake\tJeep\nDate\t03.02.2026\t\t\tModel\tWrangler",
    "Fernruf: «0 18 88/6 81-0»",
    "Surname: «Price»\nHerr «Brand» und Ms «Tan»",
    '<Surname xml:lang="en">«Winter»</Surname><Phone type="home">«5550147»</Phone>',
    "Passwort: «geheim», Benutzer: admin",
    "<p><b>Customer number:</b> «4471923»</p><dt>Surname</dt><dd>«Winter»</dd>",
    "BEGIN:VCARD\nN:«Winter;Rose»;;;\nFN:«Rose Winter»\nBDAY:«19800503»\nEND:VCARD",
    "Patient: «Ott, Maximiliane» («03.05.1980»), Aufnahme 03.02.2026",
    "first_name VARCHAR(100) NOT NULL,\nlast_name  TEXT,\npassword   VARCHAR(255)",
    "Surname: «Winter»\nFirst name: «Rose»\nDepartment: Logistics",
    "Name: «Ott, Maximiliane» Geburtsdatum: «03.05.1980» Abteilung: Einkauf",
    "Nachname\t«Winter»\nVorname\t«Rosa»\nAbteilung\tEinkauf\nPersonalnummer\t«4471»",
    "Cognome:\t«Verdi»\tNome:\t«Chiara»\nReparto:\tVendite\tTelefono:\t«3471234567»",
    "Surname\n«Thackwray»\n\nAmount\n120.00",
    "Surname ........ «Thackwray»\n**First name:** «Marisol»",
    "| Surname | «Thackwray» |\n|---|---|\n| Phone | «5550147» |",
    "Name of the insured: Dr. «Corin Ashgrove»\nPatient: stable",
    "Straße: «Kattrepel 9»\nPLZ: «20095»\nOrt: «Hamburg»",
    "- surname: «thackwray»\n  city: «Leeds»\n  postcode: «LS99 4ZZ»\n  role: admin",
    "city: Leeds\ntemperature: 12",
    '{"firstName": "«Rose»", "lastName": "«Winter»", "dob": "«1980-05-03»", "plan": "Premium"}',
    "<surname>«Winter»</surname><status>Active</status>",
    "user = User(first_name='«Rose»', last_name=\"«Winter»\", role='admin')",
    "Surname: \ufffc Department: Logistics",
    "Surname:\nFirst name:\nDate of birth:\nPhone:",
]

TABLES = [
    "Surname\tStaff no.\tSales 2025/26 (> 50k)\t(EUR)\n«Winter»\t«4471»\tyes\t12",
    "How often did you use our service in the past year?,Your date of birth\nnever,«03.05.1980»",
    "Department\tSurname\tBorn\nAccounts\t«Price»\t«10/02/1964»\nSales\t\t\nNorth\nAccounts\t«Best»\t«24/09/1983»",
    "Surname\tDurchwahl\tEintritt\n«Winter»\t«204»\t01.02.1998",
    "Staff number\tPhone\tSalary\n«704411.0»\t«3471234567.0»\t52000.0",
    "Bill to\tShip to\n«14 Harrow Road»\t«Kattrepel 9»\n«Kettering»\t«20095 Hamburg»\n«NN99 8AB»\t",
    "Rent\t«DE13 9999 9999»\t850.00\n\t«0004 7110 82»\t",
    "INSERT INTO t (id, last_name, phone, plan) VALUES (1, '«Winter»', '«5550147»', 'Gold'),\n"
    "(2, '«Best»', NULL, 'Basic');",
    "<tr><th>Surname</th><th>Staff no.</th></tr>\n<tr><td>«Winter»</td><td>«4471»</td></tr></table>",
    "Surname\n«Winter»\n«Best»\n«Long»",
    "First\tLast\tBorn\tTeam\n«Rose»\t«Winter»\t«29344»\tBlue",
    "name,street,postcode,city\r\r\n«Rose Winter»,«Rautenweg 9»,«60999»,«Frankfurt am Main»\n \n«Mark Best»,,,«Kiel»",
    "Surname\tFirst name\tDepartment\tStaff no.\n«Winter»\t«Rose»\tLogistics\t«4471»\n«Best»\t\tSales\t«4472»",
    'id,last_name,phone,amount\n1,«Winter»,«5550147»,1200300\n2,"«Best, Jr»",«5550148»,99',
    "Nachname;Geburtsdatum;Eintritt;Ort;PLZ\r\n«Winter»;«03.05.1980»;01.02.2010;«Kiel»;«24103»\r\n",
    "| Cognome | Reparto | Matricola |\n|---|---|---|\n| «Verdi» | Vendite | «00451» |\n\nTotale 1",
    " id | surname | mobile\n----+---------+--------\n  1 | «winter»  | «7700900123»\n(1 row)",
    "SURNAME     STATUS    PASSPORT\n«Winter»      active    «533380006»\n«Best»                  «533380007»",
    "Name\tVorname\n«Winter»\t«Rosa»\nStraße\tOrt\n«Kattrepel 9»\t«Hamburg»",
    "Name,Size,Type\nAnnual Report,120,Folder\nBudget,12,File",
    "City\tPopulation\nLeeds\t812000\nKiel\t247000",
    "Invoice number\tDate\tAmount\n20260042\t03.02.2026\t1200.00",
]


@pytest.mark.parametrize("text", FORMS + TABLES)
def test_a_label_marks_its_values_and_no_others(by_rules, text):
    assert by_rules(text) == text


@pytest.mark.parametrize(
    "record",
    [
        {"sku": "4820193375", "build": "2.14.0.7", "release": "52.14.0.7", "phone": "«5550147»"},
        {"customer lastName": "«winter»", "customer id": "«88412307»", "customer status": "Active"},
        {"name": "«Rose Thackwray»", "date_of_birth": "«1980-05-03»", "created": "2020-05-03"},
        {"address street": "«Kattrepel 9»", "address city": "«Hamburg»", "address zip": "«20095»"},
        {"name": "get_weather", "city": "Hamburg"},
        {"name first": "«Rose»", "name last": "«Winter»", "plan": "Gold"},
        {"env name": "DB_PASSWORD", "env value": "«hunter22»"},
        {"name": "Search", "arguments phone": "«5550147»"},
        {"surname": "<b>«Winter»</b>&nbsp;"},
        {"address": "0x7ffde4c0", "password": "«open sesame»"},
        {"note": "Reach her on «07700900123»", "": "«pia@example.org»", "token": "eos"},
    ],
)
def test_a_key_marks_its_value(by_rules, record):
    fields = [(key, value.replace("«", "").replace("»", "")) for key, value in record.items()]
    values = [value for _, value in fields]
    settled = by_rules.detector.settle(values, by_rules.detector.candidates_in_fields(fields))
    assert list(map(by_rules.marked, values, settled)) == list(record.values())


@pytest.mark.parametrize(
    "pages",
    [
        ["Konto «DE13 9999 9999»", "«0004 7110 82» bis Freitag"],
        ["Konto «DE13 9999 9999»\n\nSeite 1 von 2", "«0004 7110 82» bis Freitag"],
        ["under the customer number", "«88412307» since May"],
        ["Surname\tStaff no.\n«Winter»\t«4471»", "«Best»\t«4472»", "«Long»\t«4473»\n\n" + "End. " * 50, "Sales\t4474"],
    ],
)
def test_a_page_break_hides_nothing(by_rules, pages):
    assert by_rules(*pages, consecutive=True) == pages


@pytest.mark.parametrize("end", ["wohnhaft [ADDRESS_1].", "geb. [BIRTHDATE_1], seit Mai", "mit neuer Anschrift."])
def test_a_sentence_with_commas_is_no_header(end):
    below = "Es gilt die Regel, zu der am 03.02.2026 alles gesagt wurde" + ", wie immer" * end.count(",")
    text = f"Vertragspartner ist der Mieter, {end}\n{below}.\n"
    assert inkout.redact(text) == text
