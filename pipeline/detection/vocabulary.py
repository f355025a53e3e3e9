"""What labels, column headers and keys are called in English, German and Italian.

Entries are in lower case and without accents. A space marks where a word may be parted, so that `kunden nummer`
stands for `Kundennummer`, `Kunden-Nummer` and `kunden_nummer`.
"""

from enum import Enum, auto
from itertools import product

from pipeline.detection.words import listed


class Label(Enum):
    """What a label announces."""

    NAME = auto()
    NAME_PART = auto()
    """`First` and `last` announce names only together."""
    LISTED_NAME = auto()
    """A plain `name` among a person's details."""
    ROLE = auto()
    """Held by a person, if the value looks like a name at all."""
    PARTY = auto()
    """A person or a company, named or numbered."""
    ANY_NAME = auto()
    """As often the name of a thing."""
    STREET = auto()
    ADDRESS = auto()
    POSTCODE = auto()
    TOWN = auto()
    """Personal only as a part of an address."""
    EMAIL = auto()
    PHONE = auto()
    CALL = auto()
    IBAN = auto()
    CARD = auto()
    BIRTHDATE = auto()
    ID = auto()
    NUMBERED = auto()
    """Its number may follow without the word `number`."""
    PASSWORD = auto()
    TOKEN = auto()
    PIN = auto()
    THING = auto()
    """The number of an order, a part or a release, which may look like a phone's or a computer's."""
    NO_PERSON = auto()
    """A product, a company or a country, which may be called like a person."""
    OTHER = auto()
    """Nothing personal. It ends the reach of the label before it."""


_ROLES = """
    patient, patientin, patienten, pat, paziente, assistito, assistita, employee, staff, worker, mitarbeiter,
    mitarbeiterin, arbeitnehmer, arbeitnehmerin, dipendente, lavoratore, applicant, antragsteller, antragstellerin,
    richiedente, candidate, bewerber, bewerberin, candidato, student, pupil, schuler, schulerin, studente, alunno,
    insured, insured person, versicherte, versicherter, versicherten, versicherungs nehmer, assicurato, assicurata,
    policy holder, card holder, account holder, konto inhaber, konto inhaberin, karten inhaber, inhaber, titolare,
    intestatario, claimant, tenant, mieter, mieterin, conduttore, inquilino, passenger, passagier, passeggero, guest,
    gast, ospite, attendee, participant, teilnehmer, partecipante, witness, zeuge, zeugin, testimone, spouse, husband,
    wife, mother, father, guardian, next of kin, ehegatte, ehefrau, ehemann, mutter, vater, coniuge, madre, padre,
    emergency contact, contact person, ansprechpartner, ansprechpartnerin, referente, sachbearbeiter,
    sachbearbeiterin, bearbeiter, bearbeiterin, doctor, physician, surgeon, nurse, gp, arzt, arztin, hausarzt, medico,
    supervisor, line manager, vorgesetzter, geschaftsfuhrer, geschaftsfuhrerin, signed, signed by, signature,
    unterschrift, firma del, firmato, prepared by, approved by, reviewed by, requested by, submitted by, attn,
    attention, signed off by, co authored by, person, persona, sottoscritto, sottoscritta, untersucher, befunder,
    operateur, behandler, betreuer, betreuerin, vertreten durch, z hd, z h, c o, gez, interviewer, trainee, driver,
    fahrer, conducente, borrower, guarantor, plaintiff, defendant, klager, klagerin, beklagter, deceased, erblasser
"""
_PARTIES = """
    customer, cust, client, member, subscriber, kunde, kundin, kunden, kd, mitglied, mitglieds, mandant, mandanten,
    cliente, socio, beneficiary, payee, payer, recipient, sender, empfanger, absender, beneficiario, destinatario,
    mittente, landlord, vermieter, locatore, buyer, seller, kaufer, verkaufer, acquirente, venditore, contraente
"""
_NUMBERED = """
    account, acct, a c, bank account, konto, kto, depot, conto, conto corrente, c c, claim, schaden, schadens,
    sinistro, policy, police, polizza, pratica, licence, license, patente, permit, visa, badge, insurance, tessera,
    az, c f, tin, gz, r g, dl, reg
"""
_OTHER_HOLDERS = """
    case, fall, akten, vorgangs, fascicolo, personnel, payroll, personal, pers, matrikel, medical record, record,
    chart, hospital, aufnahme, cartella, cartella clinica, insurance, versicherungs, vers, versicherungs schein,
    assicurazione, pension, renten, rv, sv, kv, nhs, ni, tax, taxpayer, steuer, st, vat, ust, uid, national, identity,
    identification, identifikations, id card, ausweis, pass, membership, beitrags, vertrags, driver, routing,
    registration, fahrgestell, sozial versicherungs, kranken versicherungs, renten versicherungs, voter, medicaid,
    group, file, dossier, loan, darlehens, befund, labor, histo, histologie, einsende, eingangs, proben, specimen,
    accession, encounter, admission, referto, ricovero, nosologico, utente, bg, zahler, sozial vers, vertrag,
    fuhrerschein
"""
_NUMBER_AFTER = "number, no, nr, num, nummer, id, id nr, id no, id number, ref, reference, identifier"
_NUMBER_BEFORE = "numero, numero di, numero del, numero della, n, nr, num, codice, cod, id"

_LABELS = {
    Label.ROLE: _ROLES,
    Label.PARTY: _PARTIES,
    Label.NUMBERED: _NUMBERED,
    Label.ANY_NAME: """
        name, namen, nome, display name, author, autor, autore, owner, contact, kontakt, contatto, manager, assignee,
        assigned to, reporter, reviewer, committer, maintainer, created by, user, responsabile, verantwortlich
    """,
    Label.NAME_PART: "first, last, given, family, middle",
    Label.NAME: """
        sur name, last name, family name, first name, fore name, given name, middle name, maiden name, birth name,
        full name, legal name, real name, preferred name, print name, printed name, f name, l name, vor name, vor namen,
        nach name, familien name, zu name, geburts name, madchen name, ruf name, vollstandiger name, cognome,
        nome completo, nome di battesimo, cognome e nome, cognome nome, cognome da nubile, name on card,
        nominativo, name first, name last, name given, name family, name vorname, vor und nach name, vor und zu name
    """,
    Label.STREET: """
        street, street address, address line, home address, postal address, mailing address, billing address,
        shipping address, delivery address, residential address, straße, strasse, anschrift, wohnhaft, wohnsitz,
        residenza, domicilio, residente, domiciliato, domiciliata, straße hausnummer, strasse hausnummer,
        straße und hausnummer, strasse und hausnummer
    """,
    Label.ADDRESS: "address, addresses, addr, adresse, indirizzo, residence, ship to, bill to, deliver to, via",
    Label.POSTCODE: """
        post code, postal code, zip, zip code, plz, post leit zahl, plz ort, plz wohnort, codice postale, house number,
        house no, building number, street number, haus nummer, haus nr, civico, numero civico
    """,
    Label.TOWN: "city, town, locality, ort, stadt, wohn ort, citta, comune, localita, cap, str, apartment, flat",
    Label.EMAIL: "e mail, mail, e mail address, e mail adresse, mail adresse, indirizzo e mail, posta elettronica, pec",
    Label.PHONE: """
        phone, telephone, tel, ph, mobile, mob, cell, cell phone, landline, fax, telefax, facsimile, whats app,
        msisdn, contact number, contact no, telefon, fon, mobil, handy, natel, festnetz, fernruf, ruf nummer,
        durchwahl, telefono, cellulare, recapito, recapito telefonico, phone number, telefon nummer, telefon nr,
        handy nummer, mobil nummer, sms, fax nummer, tel nr, mobil funk nummer
    """,
    Label.CALL: """
        call, called, dial, ring, text, txt, unter, hotline,
        reach, reached, number, anrufen, rufen, ruf, erreichen, erreichbar, ruckruf,
        telefonisch, nummer, chiama, chiamare, chiamami, chiamarmi, contattare, contattarmi, telefonare, numero
    """,
    Label.IBAN: "iban",
    Label.CARD: """
        card, credit card, debit card, card number, card no, cc number, cc num, pan, master card, amex, kredit karte,
        karten nummer, kredit karten nummer, karte, carta, carta di credito
    """,
    Label.BIRTHDATE: """
        born, birth, birth date, date of birth, birth day, year of birth, birth year, dob, d o b, geb, geboren,
        geborene, geburts datum, geb datum, geb dat, geburts tag, geburts jahr, jahrgang, nato, nata, nato a, nascita,
        data di nascita, data nascita, compleanno, b day, date and place of birth, geburts datum ort,
        geburts datum und ort, geburts ort und datum, data e luogo di nascita
    """,
    Label.ID: """
        ssn, npi, versicherten karte, ss no, group no, social security, national insurance, nino, utr, itin, ein no,
        ein number, mrn, medicare, passport, driver license, drivers license, driver s license, driver s licence,
        drivers licence, driving licence, driving license, identity card, id number, id no, id nr, sort code,
        number plate, license plate, licence plate, plate, vehicle registration, vin, imei, reise pass,
        personal ausweis, ausweis, fuhrerschein, kennzeichen, akten zeichen, fall zahl, geschafts zeichen,
        steuer identifikations nummer, ust id nr, ahv, avs, sv nr, svn, kvnr, piz, codice fiscale, cod fisc,
        fiscal code, tax code, partita iva, p iva, passaporto, carta d identita, carta di identita,
        documento d identita, tessera sanitaria, matricola, targa, targato, targata, our ref, your ref, our reference,
        your reference, unser zeichen, ihr zeichen, mein zeichen, docket, reference number, reference no, ref no,
        referenz nummer, svnr, dl no, dl number, reg no, steuer id
    """,
    Label.PASSWORD: """
        pass word, passwd, pwd, pw, pass phrase, pass code, pass wort, kenn wort, parola d ordine, db pass, smtp pass,
        client secret, secret key, recovery code, security answer, identified by, wifi key
    """,
    Label.TOKEN: """
        token, secret, pass, api key, access key, private key, account key, auth key, app key, signing key, master key,
        encryption key, license key, licence key, subscription key, credential, auth, authorization, session id,
        session key, api schlussel, chiave api
    """,
    Label.PIN: """
        pin, pin code, puk, cvv, cvc, security code, verification code, access code, door code, otp, geheim zahl,
        prufziffer, wlan schlussel, tan, zugangs code, sicherheits code, bestatigungs code, codice pin,
        codice di verifica
    """,
    Label.THING: """
        invoice, rechnung, fattura, order, bestellung, ordine, version, build, release, firmware, sku, isin, isbn, ean,
        gtin, upc, invoice number, order number, serial number, part number, item number, tracking, version number,
        line number, port number, rechnungs nummer, rechnungs nr, bestell nummer, bestell nr, artikel nummer,
        artikel nr, art nr, auftrags nummer, auftrags nr, numero fattura, numero ordine, numero di serie, chmod
    """,
    Label.NO_PERSON: """
        product, produkt, prodotto, item, artikel, articolo, brand, marke, marca, model, modell, colour, color, farbe,
        colore, category, kategorie, categoria, status, currency, department, abteilung, reparto, country, land, paese,
        state, region, nationality, language, company, firma, azienda, supplier, lieferant, fornitore, manufacturer,
        hersteller, host name, product name, company name, bank name, project name, brand name, domain name,
        business name, trade name, model name, class name, package name, job name, event name, item name, tool name,
        container name, nome prodotto, place of birth, birth place, geburts ort, luogo di nascita
    """,
    Label.OTHER: """
        date, datum, data, time, amount, total, balance, price, betrag, summe, saldo, preis, importo, totale, prezzo,
        quantity, menge, quantita, bic, type, size, title, description, beschreibung, descrizione, notes, role,
        position, age, alter, eta, sex, gender, geschlecht, sesso, file name, user name, nome file, nome utente,
        ip address, ip adresse, indirizzo ip, mac address, web address, client id, tenant id, policy id, record id,
        chart id, driver id, worker id, group id, file id, reg id
    """,
}

COMPOUND_ENDINGS = {
    "adresse": Label.ADDRESS,
    "anschrift": Label.STREET,
    "telefon": Label.PHONE,
    "telefonnummer": Label.PHONE,
    "password": Label.PASSWORD,
    "passwort": Label.PASSWORD,
    "kennwort": Label.PASSWORD,
    "kennzeichen": Label.ID,
    "ausweisnummer": Label.ID,
    "kontonummer": Label.ID,
    "kundennummer": Label.ID,
    "passnummer": Label.ID,
    "scheinnummer": Label.ID,
    "steuernummer": Label.ID,
    "versichertennummer": Label.ID,
}

QUALIFIERS = """
    number, numbers, no, nr, num, nummer, numero, id, code, value, line, home, work, office, private, business,
    primary, main, new, old, prod, dev, test, privat, dienstlich, mobil, casa, ufficio, fisso, card, hash,
    year, month, day
"""
"""They may follow a label without changing what it announces."""


def _combined(firsts: str, seconds: str) -> list[str]:
    return [" ".join(pair) for pair in product(listed(firsts), listed(seconds))]


def all_labels() -> dict[str, Label]:
    holders = ",".join((_ROLES, _PARTIES, _NUMBERED, _OTHER_HOLDERS))
    labels = dict.fromkeys(_combined(holders, _NUMBER_AFTER) + _combined(_NUMBER_BEFORE, holders), Label.ID)
    labels |= dict.fromkeys(_combined(f"{_ROLES}, contact", "name, s name") + _combined("nome", _ROLES), Label.NAME)
    labels |= dict.fromkeys(_combined(_PARTIES, "name, s name") + _combined("nome", _PARTIES), Label.ROLE)
    entries = {entry: label for label, table in _LABELS.items() for entry in listed(table)}
    plurals = {f"{entry}s": label for entry, label in entries.items() if len(entry) > 4}
    return labels | plurals | entries
