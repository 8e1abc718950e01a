// The whole comparison as one workbook, under the present filters.

import { ourShop } from "#data";
import { workbookButton } from "#downloads";
import { changesIn, historyCaveats } from "#events";
import { caveatsOf, provenance } from "#provenance";
import { fileColumn } from "#table";
import { changeList } from "#views/changes";
import { priceList } from "#views/prices";
import { typeList } from "#views/range";
import { brandList, gapList, onlyOursList } from "#views/stock";

export function wholeWorkbookButton(selection, period) {
  return workbookButton("Excel workbook", "Comparison", selection, () => [
    ...[typeList, gapList, brandList, onlyOursList, priceList].map((list) => list(selection)),
    changeList([].concat(...Object.values(changesIn(selection, period))), period),
    aboutList(selection, period),
  ]);
}

function aboutList(selection, period) {
  const filters = Object.entries(selection.filters).map(([name, value]) => [
    `filter: ${name}`,
    value,
  ]);
  const caveats = [...caveatsOf(selection), ...historyCaveats(selection, period)];
  const rows = [
    ["ours", ourShop.name],
    ...selection.rivals.map((shop) => ["rival", shop.name]),
    ["data", provenance()],
    ...filters,
    ["changes after", period.since],
    ...caveats.map((caveat) => ["caveat", caveat]),
  ];
  const columns = ["about", "value"].map((name, n) => fileColumn(name, (row) => row[n]));
  return { title: "About", rows: rows.filter(([, value]) => value), columns };
}
