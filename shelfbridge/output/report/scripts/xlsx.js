// A minimal Excel workbook (ECMA-376), in which text is always text: never a number or a formula.
// It is written here because a library for it would be larger than the rest of the page's code.

import { zip } from "#zip";

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const MAX_CHARACTERS = 32_767;
const ROWS_PER_PIECE = 500;
const WIDE = /title|reason|nearest|category|value/;
const [PLAIN, BOLD, TEXT] = [0, 1, 2];

const STYLES = `<styleSheet ${MAIN}><fonts><font/><font><b/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf/><xf fontId="1" applyFont="1"/><xf numFmtId="49" applyNumberFormat="1"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;

/** From sheets of a `name` and `rows`, an iterator of lists of cells with the header first. */
export function workbook(sheets) {
  const each = (write) => sheets.map((sheet, n) => write(n + 1, sheet)).join("");
  const part = (path, type) =>
    `<Override PartName="/xl/${path}" ContentType="${MEDIA}.${type}+xml"/>`;
  const files = {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      ${part("workbook.xml", "sheet.main")}${part("styles.xml", "styles")}
      ${each((n) => part(`worksheets/sheet${n}.xml`, "worksheet"))}</Types>`,
    "_rels/.rels": relations(relation("book", "officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": relations(
      relation("styles", "styles", "styles.xml") +
        each((n) => relation(`sheet${n}`, "worksheet", `worksheets/sheet${n}.xml`)),
    ),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${each(
      (n, { name }) => `<sheet name="${escaped(name)}" sheetId="${n}" r:id="sheet${n}"/>`,
    )}</sheets></workbook>`,
    "xl/styles.xml": STYLES,
  };
  return zip(
    [
      ...Object.entries(files).map(([path, xml]) => [path, [xml]]),
      ...sheets.map((sheet, n) => [`xl/worksheets/sheet${n + 1}.xml`, worksheet(sheet.rows)]),
    ],
    `${MEDIA}.sheet`,
  );
}

const relation = (id, type, target) =>
  `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
const relations = (xml) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${xml}</Relationships>`;

function* worksheet(rows) {
  const header = rows.next().value;
  const widths = header.map(
    (name, n) =>
      `<col min="${n + 1}" max="${n + 1}" width="${WIDE.test(name) ? 48 : 18}" customWidth="1"/>`,
  );
  let piece = `<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">
    <pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
    <cols>${widths.join("")}</cols><sheetData>${row(header, 1, BOLD)}`;
  let number = 1;
  for (const cells of rows) {
    piece += row(cells, ++number, TEXT);
    if (number % ROWS_PER_PIECE === 0) {
      yield piece;
      piece = "";
    }
  }
  const all = `A1:${columnName(header.length - 1)}${number}`;
  yield `${piece}</sheetData><autoFilter ref="${all}"/></worksheet>`;
}

function row(cells, number, textStyle) {
  const written = cells.map((cell, n) => {
    const place = `r="${columnName(n)}${number}"`;
    if (typeof cell === "number") return `<c ${place} s="${PLAIN}"><v>${cell}</v></c>`;
    if (!cell) return "";
    const text = `<t xml:space="preserve">${escaped(cell.slice(0, MAX_CHARACTERS))}</t>`;
    return `<c ${place} s="${textStyle}" t="inlineStr"><is>${text}</is></c>`;
  });
  return `<row r="${number}">${written.join("")}</row>`;
}

const columnName = (n) =>
  (n < 26 ? "" : columnName(Math.floor(n / 26) - 1)) + String.fromCharCode(65 + (n % 26));

/** Excel spells a character that XML forbids as `_x0007_`, so such text needs escaping itself. */
function escaped(text) {
  const hex = (character) => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return text
    .replace(/_(?=x[\da-f]{4}_)|[^\t\n -\ufffd]/gi, (character) => `_x${hex(character)}_`)
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
