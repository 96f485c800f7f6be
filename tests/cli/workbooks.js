// Writes .xlsx files from their XML, so that a test can hold any form that a spreadsheet saves.
import { gzipSync } from "node:zlib";

function packed(...fields) {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** A zip archive of `{name: text}`. */
export function zipOf(parts) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, text] of Object.entries(parts)) {
    // Between its header and its CRC and length, gzip has the very bytes that zip stores.
    const gzip = gzipSync(text);
    const [name, data] = [Buffer.from(path), gzip.subarray(10, -8)];
    const [crc, length] = [8, 4].map((back) => gzip.readUInt32LE(gzip.length - back));
    const shared = Buffer.concat([
      packed([2, 20], [2, 0], [2, 8], [4, 0], [4, crc], [4, data.length], [4, length]),
      packed([2, name.length], [2, 0]),
    ]);
    entries.push(packed([4, 0x04034b50]), shared, name, data);
    directory.push(packed([4, 0x02014b50], [2, 20]), shared);
    directory.push(packed([6, 0], [4, 0], [4, offset]), name);
    offset += 30 + name.length + data.length;
  }
  const [listing, count] = [Buffer.concat(directory), Object.keys(parts).length];
  const end = packed([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, listing.length]);
  return Buffer.concat([...entries, listing, end, packed([4, offset], [2, 0])]);
}

export const styles = { date: 1, percent: 2, customDate: 3, days: 4 };
const stylesXml = `<styleSheet><numFmts>
  <numFmt numFmtId="164" formatCode="[$-409]d\\ mmm\\ yyyy;@"/>
  <numFmt numFmtId="165" formatCode="[Red]0.00&quot; days&quot;"/></numFmts>
  <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
  <cellXfs>${[0, 14, 10, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs>
  </styleSheet>`;

export const styled = (value, style) => ({ xml: `<c s="${style}"><v>${value}</v></c>` });
export const shared = (index) => ({ xml: `<c t="s"><v>${index}</v></c>` });

function cellXml(cell) {
  if (typeof cell === "number") return `<c><v>${cell}</v></c>`;
  if (typeof cell === "boolean") return `<c t="b"><v>${Number(cell)}</v></c>`;
  return cell.xml ?? `<c t="inlineStr"><is><t>${cell}</t></is></c>`;
}

const rowXml = (row) => row.xml ?? `<row>${row.map(cellXml).join("")}</row>`;

function relationships(list) {
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const each = ([kind, target], at) =>
    `<Relationship Id="r${at}" Type="${type}/${kind}" Target="${target}"/>`;
  return `<Relationships>${list.map(each).join("")}</Relationships>`;
}

/** Each sheet is `{name, rows}`, perhaps with its `state`, and XML to go `before` and `after`. */
export function workbookOf(sheets, { strings = [], settings = "" } = {}) {
  const listed = ({ name = "Sheet1", state = "visible" }, at) =>
    `<sheet name="${name}" state="${state}" r:id="r${at}"/>`;
  const sheetXml = ({ rows, before = "", after = "" }) =>
    `${before}<worksheet><sheetData>${rows.map(rowXml).join("")}</sheetData>${after}</worksheet>`;
  return zipOf({
    "_rels/.rels": relationships([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook>${settings}<sheets>${sheets.map(listed).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships([
      ...sheets.map((_, at) => ["worksheet", `${at % 2 ? "/xl/" : ""}worksheets/${at}.xml`]),
      ["styles", "styles.xml"],
      ["sharedStrings", "strings.xml"],
    ]),
    "xl/styles.xml": stylesXml,
    "xl/strings.xml": `<sst>${strings.map((xml) => `<si>${xml}</si>`).join("")}</sst>`,
    ...Object.fromEntries(sheets.map((sheet, at) => [`xl/worksheets/${at}.xml`, sheetXml(sheet)])),
  });
}
