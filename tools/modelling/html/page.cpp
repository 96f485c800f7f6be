#include "tools/modelling/html/page.h"

#include <fmt/core.h>

#include "api/files/html.h"

namespace lavex::html {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5b6577; --rule: #d9dee7; --mark: #2f5fd0; --bad: #c2410c; --good: #15803d }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e9f0; --soft: #9aa4b6; --rule: #39414f; --mark: #86a8ff; --bad: #fb923c; --good: #4ade80 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin-top: 2rem } p, figcaption, th, dd { color: var(--soft) }
section { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--rule); white-space: nowrap }
.l { text-align: left } .r { text-align: right }
figure { display: inline-block; width: 30rem; max-width: 100%; margin: 0 1rem 1rem 0; vertical-align: top }
svg text { fill: var(--soft); font-size: 12px } .grid { stroke: var(--rule) }
.guide { stroke: var(--soft); stroke-dasharray: 4 4; fill: none } .line { stroke: var(--mark); stroke-width: 2; fill: none }
.dot { fill: var(--mark) } .worse { fill: var(--bad) } .better { fill: var(--good) }
.low { fill: var(--mark); opacity: .6 } .middle { fill: var(--soft); opacity: .6 } .high { fill: var(--bad); opacity: .6 }
.bar { stroke: var(--mark); stroke-width: 12 }
</style>
)";

}  // namespace

std::string table(const Section& section) {
  std::string html =
      fmt::format("<h2>{}</h2><section tabindex=\"0\"><table>\n", files::htmlText(section.title));
  for (const auto& row : section.rows) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      html += fmt::format("<{} class={}>{}", &row == section.rows.data() ? "th" : "td",
                          section.alignments[column], files::htmlText(row[column]));
    }
    html += "\n";
  }
  return html + "</table></section>\n";
}

std::string page(std::string_view title, std::string_view body) {
  return fmt::format("{0}<title>{1}</title>\n<main><h1>{1}</h1>\n{2}</main></html>\n", kHead,
                     files::htmlText(title), body);
}

}  // namespace lavex::html
