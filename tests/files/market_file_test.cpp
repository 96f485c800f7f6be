#include "api/files/market_file.h"

#include <doctest/doctest.h>

#include "api/files/market_writer.h"
#include "tests/files/complaint.h"

namespace lavex::files {
namespace {

using Numbers = std::vector<double>;
using Names = std::vector<std::string>;

CreateMarket marketIn(std::string_view text) { return parseMarketFile(text).market; }

double chanceOf(const IndicatorDraft& draft) {
  return std::get<double>(draft.forecast.overall.value());
}

TEST_CASE("settings become the market's terms") {
  const CreateMarket market = marketIn(
      "Title,not a setting\n# a remark, too\n#Link,LOGIT\n#range,War,0.8,\n#total,Votes,270\n"
      "Question,Chance,weight\nA,62%,3.0");
  REQUIRE(market.indicators.size() == 1);
  CHECK(market.text.title.empty());
  CHECK(market.indicators[0].terms.title == "A");
  CHECK(chanceOf(market.indicators[0]) == 0.62);
  CHECK(market.indicators[0].forecast.loadings.empty());
  CHECK(market.indicators[0].weight == 3);
  CHECK(std::get<ContinuousTerms>(market.latent).link == Link::logit);
  REQUIRE(market.text.ranges.size() == 1);
  CHECK(market.text.ranges[0].name == "War");
  CHECK(market.text.ranges[0].from == 0.8);
  CHECK(!market.text.ranges[0].to);
  CHECK(market.text.totalName == "Votes");
  CHECK(market.text.totalTarget == 270);
}

TEST_CASE("columns are matched to scenarios by name") {
  const CreateMarket market = marketIn(
      "#scenario,Dry,0.25\n#scenario,Wet,75%\ntitle,probability if wet,Probability if "
      "DRY\nA,0.9,0.1");
  CHECK(scenarioNames(market) == Names{"Dry", "Wet"});
  CHECK(std::get<ScenarioTerms>(market.latent).weights == Numbers{0.25, 0.75});
  const std::vector<Estimate>& estimates = market.indicators.at(0).forecast.byScenario;
  REQUIRE(estimates.size() == 2);
  CHECK(std::get<double>(estimates[0]) == 0.1);
  CHECK(std::get<double>(estimates[1]) == 0.9);
}

TEST_CASE("factors come from columns or from rows") {
  CreateMarket market = marketIn("title,probability,loading on Sun,loading on Rain\nA,0.5,,-0.4");
  CHECK(factorNames(market) == Names{"Sun", "Rain"});
  CHECK(market.indicators.at(0).forecast.loadings == Numbers{0, -0.4});
  CHECK(chanceOf(market.indicators[0]) == 0.5);

  market =
      marketIn("#factor,A\n#factor,B\n#factor,C\n#correlation,c,a,0.3\ntitle,probability\nQ,0.5");
  CHECK(std::get<FactorTerms>(market.latent).correlations == Numbers{0, 0.3, 0});

  market = marketIn("#factor,A,,,2035,8,year\n#factor,B\ntitle,probability\nQ,0.5");
  const FactorTerms::Factor first = std::get<FactorTerms>(market.latent).factors.at(0);
  CHECK(Numbers{first.mean, first.sd} == Numbers{2035, 8});
  CHECK(market.text.latents.at(0).name == "A");
  CHECK(market.text.latents[0].unit == "year");
}

TEST_CASE("percent axes and other names of columns are read") {
  const IndicatorDraft share =
      marketIn("title,unit,min,max,median,low,high\nA,%,0%,10%,3%,2,4").indicators.at(0);
  CHECK(share.terms.answers == Answers{AnswerKind::numeric, 0, 10, 40});
  CHECK(share.terms.unit == "%");
  const Range range = std::get<Range>(share.forecast.overall.value());
  CHECK(Numbers{range.low, range.median, range.high} == Numbers{2, 3, 4});

  for (const std::string header :
       {"Title,Probability,Loadings,Close date", "title,probability,loading,closesAt"}) {
    const IndicatorDraft draft = marketIn(header + "\nA,0.5,-0.8,2031-01-01").indicators.at(0);
    CHECK(draft.forecast.loadings == Numbers{-0.8});
    CHECK(draft.terms.closesAt == Time{1'924'992'000'000});
  }
  CHECK(parseMarketFile("title,probability,loadng\nA,0.5,0.9").ignoredColumns ==
        std::vector<std::string>{"loadng"});
}

TEST_CASE("a faulty market file names its line and cause") {
  const std::string axis = "title,min,max,scale,median,low,high\n";
  std::string tooMany = "title,probability\n";
  for (int row = 0; row <= 2000; ++row) tooMany += std::to_string(row) + ",0.5\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"title,probability", "the file has no questions"},
      {tooMany, "the file has more than the limit of 2000"},
      {"title,probability\nA,62", "line 2: probability \"62\" is not a probability"},
      {"title,probability\nA,100%", "line 2: probability \"100%\" must be from 0.000001"},
      {"title,probability,loading\nA,0.5,1", "line 2: loading \"1\" must be from -0.99"},
      {"title,probability,weight\nA,0.5,1.5", "line 2: weight \"1.5\" is not a whole number"},
      {"title,probability\n,0.5", "line 2: title is missing"},
      {"title,probability\nA,0.2\nTotal,0.2", "line 3: title \"Total\" is not a question"},
      {"title,probability\nA,0.2\na,0.3", "line 3: title \"a\" is on line 2 already"},
      {"#liqudity,5\ntitle,probability\nA,0.5", "line 1: the setting \"#liqudity\" is unknown"},
      {"#title,Rain, or not\ntitle,probability\nA,0.5",
       "line 1: #title \"or not\" is one value too"},
      {"#scenario,A,0.5\n#scenario,B,0.5\ntitle,probability if A\nQ,0.5",
       "line 4: probability if B is missing"},
      {"#scenario,A,1\ntitle,probability if B\nQ,0.5", "the scenario \"B\" has a column but no"},
      {"#link,cubic\ntitle,probability\nA,0.5", "line 1: #link \"cubic\" is not probit or logit"},
      {"#mean,3\ntitle,probability if A\nQ,0.5", "line 1: the setting \"#mean\" does not go with"},
      {"#factor,A\n#factor,B\ntitle,probability,loading\nQ,0.5,0.3",
       "line 4: loading \"0.3\" must name"},
      {axis + "A,0,10,log,3,2,4", "line 2: min \"0\" must be above 0 on a log axis"},
      {axis + "A,1,10,log,3,-2,4", "line 2: low \"-2\" must be above 0 on a log axis"},
      {axis + "A,1,10,,3,5,6", "line 2: low \"5\" must be below the median"},
      {axis + "A,,10,,3,2,4", "line 2: min is missing"},
      {axis + "A,01/02/2030,2031,,2030-06,2030-05,2030-07",
       "line 2: min \"01/02/2030\" could have"},
      {"title,probability,min,max,median,low,high\nA,0.5,0,9,3,2,4",
       "line 2: probability \"0.5\" does not go with"},
  };
  for (const auto& one : cases) {
    const std::string complaint = complaintOf([&] { parseMarketFile(one.first); });
    CHECK_MESSAGE(complaint.starts_with(one.second), complaint);
  }
}

TEST_CASE("pasted lines need no header") {
  const MarketFile file = parseUpload(
      "Will wheat, or rye, top 8 t? 60%\r\n\nRain\t0,25\nWill prices rise 3%\nHigh, or low?\n");
  Names titles;
  Numbers chances;
  for (const IndicatorDraft& draft : file.market.indicators) {
    titles.push_back(draft.terms.title);
    chances.push_back(chanceOf(draft));
  }
  CHECK(titles ==
        Names{"Will wheat, or rye, top 8 t?", "Rain", "Will prices rise 3%", "High, or low?"});
  CHECK(chances == Numbers{0.6, 0.25, 0.5, 0.5});
  CHECK(file.ignoredColumns.empty());
}

TEST_CASE("a pasted chance may stand in brackets or after a dash") {
  const MarketFile file =
      parseUpload("Will A win? (60%)\nB wins [0.25]\nC? – 10%\nD: 20%\nE (again)?\nIn (0, 0.4)\n");
  Names titles;
  Numbers chances;
  for (const IndicatorDraft& draft : file.market.indicators) {
    titles.push_back(draft.terms.title);
    chances.push_back(chanceOf(draft));
  }
  CHECK(titles == Names{"Will A win?", "B wins", "C?", "D", "E (again)?", "In (0, 0.4)"});
  CHECK(chances == Numbers{0.6, 0.25, 0.1, 0.2, 0.5, 0.5});
}

TEST_CASE("a pasted chance may be worded") {
  for (const char* line :
       {"Rain? (60% chance)", "Rain? ~60%", "Rain? about 60%", "Rain? - 60% likely"}) {
    CAPTURE(line);
    const IndicatorDraft draft = parseUpload(line).market.indicators.at(0);
    CHECK(draft.terms.title == "Rain?");
    CHECK(chanceOf(draft) == 0.6);
  }
}

}  // namespace
}  // namespace lavex::files
