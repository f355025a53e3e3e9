import pytest

# Put together here, so that no secret scanner takes this file for a leak.
FILLER = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PEM = "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIEowIBAAKCAQEA3f9x+Zq/1kLm0pQr7sT2uVw4xYz6AbCd\n"

VALUES = {
    "EMAIL": [
        "Email «pia@example.org», «you@example.com», «jane AT example DOT org»",
        "Write to «ines.kolbe+news@mail.example.co.uk».",
        "<«bob@corp.internal»>, '«o'varra@example.org»'",
        "mailto:«jürgen@müller.example»?subject=Hi",
        "«ines.kolbe [at] example [dot] org» or «ines(at)example.org»",
        "It is «ines dot kolbe at example dot org», thanks",
        "an «ines.kolbe@\nexample.org» und «pia.\nsandt@example.org» und «udo@example.\norg»",
        "Thanks.\n«pia@example.org».\nBest wishes",
    ],
    "PHONE": [
        "Tel.: «(0 30) 2 31 25-0», «004917612345678»",
        "«07700900123», «017612345678», «0 30 / 23 12 50 42», «415 555 0147»",
        "T: «0301234567» M: «3471234567»",
        "«+49 30 23125 042», «+49 (0)30 23125-042» or «0049 30 23125042»",
        "«+44 20 7946 0123» 12 items; «+447700900123»",
        "«(+39) 02 1234 5678», «+41 44 668 18 00», «+43 1 58058-0»",
        "«(212) 555-0147», «212-555-0148 x204», «212.555.0149», «+1-212-555-0150», «001-212-555-0151x12345»",
        "«030 23125 042», «0171/3920045», «(030) 23125-043», «040 / 66969-100»",
        "«020 7946 0123» or «07700 900123» or «044 668 18 00»",
        "«347 123 4567» oppure «06 1234567»",
        "unter «+49 30\n23125 042» erreichbar",
        "Tel.: «23125042», Fax «2312 5043»",
        "Call me on «07700900123». Chiamami al «3471234567».",
        "Her phone number is «2125550147».",
    ],
    "IBAN": [
        "auf das Konto IBAN «DE13 9999 9999 0004 7110 82», BIC TESTDEFFXXX",
        "Konto «DE13 9999 9999 0004 7110 82» bis Freitag",
        "«DE13999999990004711082» BIC TESTDEFFXXX",
        "«DE13 9999 9999\n0004 7110 82» 100 EUR",
        "«GB82 WEST 1234 5698 7654 32», «IT60X0542811101000000123456», «CH93 0076 2011 6238 5295 7»",
        "«de13999999990004711082» and «AT61 1904 3002 3457 3201» BANK",
        "wrong check digits: «DE14 9999 9999 0004 7110 82»",
        "IBAN: «DE13 9999 9999 0004 711» (too short)",
    ],
    "CARD": [
        "card ending in «4242», **** **** **** «4243»",
        "«4111 1111 1111 1111» 12/28, «5555-5555-5555-4444», «378282246310005», «3782 822463 10005»",
        "Card number: «4111 1111 1111 1112»",
        "Please charge my card «180012345678901» today.",
    ],
    "IP": [
        "Accepted publickey from «203.0.113.77» port 52144",
        "«198.51.100.4»:8080 and [«2001:db8:85a3::8a2e:370:7334»]:443",
        "client ip=«5.9.12.3»",
    ],
    "BIRTHDATE": [
        "nato a Bergamo il\n«12/04/1961»",
        "Ich wurde am «3. Mai 1980» in Kiel geboren und am 4. Mai 2001 eingestellt.",
        "Luogo e data di nascita: Torino, «03/05/1980»",
        "geboren am «12.04.1985» bzw. «30.11.1987»",
        "My date of birth is the «3rd of May, 1980». The painter (*«1956») agrees.",
        "born on «3 May 1980», hired on 4 June 2010",
        "She was born in Leeds on «May 3rd, 1980».",
        "geb. «03.05.1980», geb. am «3. Mai 1981», *«04.05.82», Aufnahme am 03.02.2026",
        "nata a Roma (RM) il «3 maggio 1980»",
        "DOB: «1980-05-03»; Date of birth (DD/MM/YYYY): «03/05/1980»",
        "Geburtsdatum\n«03.05.1980»",
        "Jahrgang «1956»",
    ],
    "ID": [
        "Claim #\t«SF-1008»; Patient ID «PAT-3847-2024» in REPORT-2024-«PAT-3847»",
        "Our ref: «JB/4471», Unser Zeichen: «451/26 MK», Case No. «2:26-cv-00451-ABC», Personalnummer: «12»",
        "Employee ID «HR-KQWZPLMX» grants access",
        "Die Patientin lag auf Station «C12», Zi. «204». H-Nr.: «2644719»",
        "«219-09-9999», «QQ 12 34 56 C», NHS no. «943 476 5919», «MORGA657054SM9IJ»",
        "«86 095 742 719», «65 170839 J 003», «A123456780», «21/815/08150», «DE136695976», «L01X00T47»",
        "«1237 010180», «ATU13585627», «756.9217.0769.85», «CHE-100.155.212»",
        "«RSSMRA85T10A562S», «rssmra85t10a563s», «IT00743110157», «CA00000AA»",
        "«B-XY 1234», «FG 123 HK», «LD51 XYZ»",
        "«P<UTOERIKSSON<<ANNA<MARIA<<<<<<<<<<<<<<<<<<<»",
        "Passport no. «533380006» expires on 03.02.2030.",
        "The passport of the applicant is «YA1234567».",
        "Kundennummer: «K-4471923», Kd.-Nr. «100 234», Personalnr. «4471», Rechnungsnummer 2026-0042",
        "Aktenzeichen «12 C 345/26» vom 03.02.2026",
        "Fall-Nr.«6733340001», Patient «4471923»",
        "codice cliente «AB-99120», n. pratica «2026/00451», P.IVA «00743110158»",
        "Claim «CL-2026-00451» for 1,200.00 GBP; employee_id=«E10442»",
        "License plate «7ABC 123» is parked; sort code «20-00-00», account number «55779911»",
        "SSN: «219099998»",
    ],
    "SECRET": [
        "sshpass -p «hunter22x» ssh host; docker login -u app -p «Xy7pass»; login admin / «S3cr3t!pw»",
        "CREATE USER app WITH PASSWORD '«s3cr3t»'; ALTER USER b IDENTIFIED BY '«tiger»';",
        'os.getenv("DB_PASSWORD", "«hunter23»"); password := "«hunter24»"; setPassword("«hunter25»")',
        "- name: DB_PASSWORD\n  value: «hunter22»",
        "MAPS_KEY=«9f8e7d6c5b4a39281706f5e4» https://example.org/b?sig=«Zk9f8e7d6c5b4a392817»&page=1",
        "my password is «swordfish», Zugangscode «447199»",
        f"«sk-proj-{FILLER}» «ghp_{FILLER}» «AKIA{'IOSFODNN7EXAMPLE'}» «xoxb-{FILLER}»",
        f"«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.{FILLER}»",
        f"«{PEM}-----END RSA PRIVATE KEY-----»\ndone",
        f"«{PEM.strip()}»\n... cut off",
        "postgres://app:«s3cr3t!x»@db.example.org:5432/app",
        f"Authorization: Bearer «{FILLER}»",
        "Authorization: Basic «YWRtaW46aHVudGVyMjIy»",
        "curl -u admin:«hunter22» https://example.org; mysql -u root -p«Tr0ub4dor» app",
        "DB_PASSWORD=«swordfish»\nPGPASSWORD=«x9$kL2!m»\nDEBUG=true",
        "db:\n  password: «swordfish»\n  port: 5432",
        "connect(user='app', password='«correct horse»')",
        "Server=db;Pwd=«hunter22»;Timeout=30",
        f'api_key = "«{FILLER}»"  # rotate\nGET /v1?access_token=«Zx81{FILLER}»&page=2',
        "My password is «Tr0ub4dor&3». Das Passwort lautet «Sommer2026!».",
        "Reset the password to «k(9Lm!xq)Z» today",
        "PIN: «4921», CVV «737»",
        "<password>«hunter22»</password>",
    ],
    "ADDRESS": [
        "«Am Erlenzaun 140, 60978 Frankfurt am\nMain».",
        "«8812 Marlow Junction Suite 300, Port Ansel, North Dakota 58102»",
        "«12 Rue de la Paix, 75002 Paris»; «ul. Długa 12/4, 00-238 Warszawa»",
        "wohnhaft in «9020 Klagenfurt, Rosenweg 4»; zip code is «94103»",
        "«Straße des 17. Juni 135, 10623 Berlin»",
        "in der «lindenstraße 5, 24103 kiel», in «via roma 12, 20121 milano», at «14 harrow road, leeds ls99 4zz»",
        "residente a «Milano in Via Garibaldi 12»",
        "«Rose Cottage, Mill Lane, Little Snoring, Fakenham NR99 0AA»",
        "«Flat 6\n27b Quillmere Lane\nLeeds\nLS99 4ZZ»\nDear all",
        "wohnt «Am Erlenzaun 14a, 60999 Frankfurt am Main» und arbeitet",
        "«Rautenstraße 5\n61999 Bad Nauheim»\n\nSehr geehrte Damen und Herren",
        "in der «Karl-Marx-Allee 12-14», dann «Berliner Str. 7 b, D-10115 Berlin».",
        "«Lindengasse 3/2/14, 1070 Wien» und «Seeweg 8, CH-8001 Zürich»",
        "residente in «via Giuseppe Verdi, 12/A, 20121 Milano (MI)», che dichiara",
        "«Piazza della Repubblica 3 - 42121 Reggio Emilia»",
        "Ship to «1600 N Maple Grove Ave, Apt 4B, San Luis Obispo, CA 93401-1234» by Friday.",
        "«PO Box 4471, Springfield, IL 62704»",
        "He lives at «14 Harrow Road, Kettering», with his dog.",
        "«Kattrepel 9\n20095 Hamburg»",
        "Address: «The Old Rectory, 2 Kingsmead, Oakham». Please ring twice.",
    ],
    "PERSON": [
        "linkedin.com/in/«rose-winter-4b1a»/",
        "Frau Dr. med. «Oberwieser» und Herr «von Lüttenkamp», Sig.ra «D'Amico», Mr «J. Thackwray»",
        "Signed: «Corin Ashgrove»",
    ],
    "UNREAD": ["Signed «Иван Петров» today", "«王小明» and «محمد علي»", "«M\u0430risol» wrote"],
}

HARMLESS = [
    "@property\n    @functools.cache\n    def f(): ...  # sd_IN@devanagari.UTF-8, changeset 0cf700464177",
    "Art.-Nr. 0451-123456, SKU 012-345-6789, Arbeitsplatz 12, 2 Supreme Court rulings, HLA-B 27, Station 3",
    "Invalid password for user42. The password field uses bcrypt2b. Passwort: vergessen?",
    '"passport": "0.7.0", "next-auth": "5.0.0-beta4", secret_name: prod-db-2',
    "Thu Mar 05 14:32:09 CET 2026 worker 4821 exited after 0.73 s",
    "2026-03-05 14:32:09,123 +0100 INFO pid=48211 took 1234567 ns at 1772717529123",
    "05.03.2026 14:32, 05-03-2026 1432, 03/2026 - 04/2026, 08.00-12.00",
    "commit 9c1e47b0d2a35f6688e1b7c40d93a2f5e6071b8c, uuid 550e8400-e29b-41d4-a716-446655440000",
    "version 2.14.0.7, Chrome/120.0.6099.109, Edge/120.0.0.0, pkg==1.26.40.1, see 3.2.1.4",
    "127.0.0.1, 10.0.0.8, 192.168.1.20, 172.16.4.1, 169.254.1.1, 0.0.0.0, 255.255.255.0, ::1, fe80::1",
    "git@example.org:team/app.git icon@2x.png lodash@4.17.21 root@host:~$ a @ b",
    "40 Stück ISIN DE000ZZ9TST2, 1.284,50 EUR, Valuta 03.02.2026, Saldo +1.234.567,89",
    "Order 4820193375, invoice number 2026-004471, ISBN 978-3-16-148410-0, EAN 4006381333931",
    "lat +52.5200066, pi 3.141592653589793, 0.4111111111111111, @@ -120,7 +120,9 @@",
    "00 01 02 03 04 05 06 07 08 09, 0x7ffde4c01234, 4111 1111 1111 1112",
    "send(email=email, first_name=user.first_name, password=password, token=self.token)",
    "password = getpass()\nlast_name: str\nsurname = None\ntoken = tokens[0]\naddress = ('localhost', 8080)",
    'password: ${DB_PASSWORD}\napi_key: "<your key>"\nsecret: "{{ vault_secret }}"\npassword: "********"',
    'max_tokens: 4096\ntoken = "identifier"\nphone_timeout = 30000000\naccount_balance: 1234567',
    "The password must have 12 characters. Passwords are hashed with SHA-256.",
    "name: Build and test\nhost name: Gandalf\nCompany name: Initech\nCustomer: Initech Holdings Ltd",
    "Sehr geehrte Frau Kollegin, sehr geehrter Herr Kollege, eine Frau Anfang 40; MS Office",
    "Die Stadt hat 12000 Einwohner. Seite 3, 2019 Annual Report sent via Slack 3 times",
    "5 µg TNF-α, β-Blocker, Δt = 3 s, 10 μmol",
    "Tel: [PHONE_1], Passport [ID_2] 20260012, Surname: [PERSON_3b], password: [SECRET_1]",
]


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in VALUES.items() for text in texts])
def test_a_value_is_hidden_whole_and_named(by_rules, kind, text):
    assert by_rules(text) == text
    assert by_rules.kinds(text) == {kind}


@pytest.mark.parametrize("text", HARMLESS)
def test_what_only_looks_like_a_value_stays(by_rules, text):
    assert by_rules(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "an «tilda.\u200bferncastle@example.org»\u200b, Frau «Ober\u00adwieser»\u00ad.",
        "Herr «Mu\u0308llerho\u0308fer» kam",
        "«＋４９ ３０ ２３１２５ ０４２», «ｐｉａ＠ｅｘａｍｐｌｅ．ｏｒｇ»",
        "«DE13\u00a09999\u202f9999\u00a00004\u00a07110\u00a082», «212\u2011555\u20110147»",
        "Frau «Ober-\nwieser» kam",
        "«Rautenstraße 5\r\n61999 Bad Nauheim»\r\n",
        r"unknown user \u0022«pia.sandt@example.org»\u0022, \\\"«udo\u0040example.org»\\\"",
        r"'to:\n«pia@example.org»\nHerr «M\u00fcllerh\xf6fer»\tok'",
        "/find?q=%22«pia.sandt%40example.org»%22&tel=«%2B49%2030%2023125042»",
        "<td>«pia&#64;example&period;org»</td><td>Herr&nbsp;«M&uuml;llerh&ouml;fer»</td>",
        "Herr «M=C3=BCllerh=C3=B6fer» schrieb",
        "user: «cGlhLnNhbmR0QGV4YW1wbGUub3Jn» motd: SGVsbG8gZXZlcnlvbmUgaGVyZQ==",
        "\x1b[32m«pia@example.org»\x1b[0m",
        "Frau «Grieﬂinger» kam",
        "Herr «MÃ¼llerhÃ¶fer» kam",
        "Surname\t«T H A C K W R A Y»\nDate of birth\t«0\t3\t0\t5\t1\t9\t8\t0»\nScale\t1\t2\t3\t4\t5",
    ],
)
def test_a_disguised_value_is_hidden_and_its_surroundings_stay(by_rules, text):
    assert by_rules(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "IBAN «DE13 9999 9999 OOO4 711O 82» bis Freitag",
        "Konto «DE13 9999 99990004 7110 8» bis Freitag",
        "unter «O3O 23l25 O42» erreichbar",
        "an «ines.kolbe©example.org» oder «pia.sandt @example,org» oder «udo.lenzQexample.org»",
        "an «ines.kolbeexample.org», siehe www.example.org",
        "Karte «4111 1111 1171 1111»",
        "geb. «O3.O5.198O» in Kiel",
        "Herr «0berwieser» kam",
        "18:36 FAX «206 $23 0591», «T504 7345616», «02@ 7946 0542»",
        "conto «G819 ZZZZ 9999 9959 0817 45», «weidenmeierstr. 55»; «PIA.SANDT@EXAMPLE,ORG»",
        "Gebursdatum: «03.05.1980», Kundennurnmer «4471924»",
        "«212 -555- 0149», «(212)555—0150», «219 -09- 9999»",
    ],
)
def test_a_misread_value_is_hidden(by_rules, text):
    assert by_rules(text, ocr=True) == text
