"""Card sheets for tests: a small clean one, and workbooks written tag by tag."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

CLEAN = """\
deck,name,count,type,force,traits,ability
good,He-Man,6,hero,10,leader,
good,Zoë,1,hero,3,flying; spell caster,takes 2 weapons
good,Power Sword,1,weapon,10,,only on He-Man
evil,Skeletor,6,hero,9,leader; spell caster,
evil,"Staff, Havok",2,weapon,2,,force 9 on Skeletor
"""
HEADER = CLEAN.partition("\n")[0] + "\n"
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def delimited(rows, delimiter=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(rows)
    return out.getvalue()


def archive(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, text in parts.items():
            packed.writestr(name, text)
    return out.getvalue()


def xlsx_rows(rows):
    def cell(value):
        if value.startswith("<c"):
            return value
        if value.isdigit():
            return f"<c><v>{value}.0</v></c>"
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else "<c/>"

    return "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)


def xlsx(rows_xml, strings="<sst/>", before="", after=""):
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def relation(kind, target):
        link = f'<Relationship Id="r1" Type="{links}/{kind}" Target="{target}"/>'
        return f"<Relationships>{link}</Relationships>"

    return archive(
        {
            "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{links}"><sheets>'
            '<sheet name="Cards" sheetId="1" r:id="r1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
            "xl/sharedStrings.xml": strings,
            "xl/worksheets/sheet1.xml": f"<worksheet>{before}<sheetData>{rows_xml}</sheetData>"
            f"{after}</worksheet>",
        }
    )


def ods_text(text, more=""):
    start = f'<table:table-cell office:value-type="string" {more}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def ods_rows(rows):
    """As LibreOffice writes them, with a run of empty cells to the edge of the tab."""

    def cell(value):
        if value.startswith("<table:"):
            return value
        if value.isdigit():
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return ods_text(escape(value)) if value else "<table:table-cell/>"

    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    return "".join(
        f"<table:table-row>{''.join(map(cell, row))}{rest}</table:table-row>" for row in rows
    )


def ods(rows_xml):
    rest = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="Cards">{rows_xml}{rest}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )
