#include "api/files/market_file.h"

#include <doctest/doctest.h>

#include "tests/files/complaint.h"

namespace lavex::files {
namespace {

TEST_CASE("settings, scenarios and factors become the API's fields") {
  CHECK(parseMarketFile(
            "Title,not a setting\n# a remark, too\n#Link,LOGIT\n#range,War,0.8,\n#total,Votes,270\n"
            "Question,Chance,weight\nA,62%,3.0")
            .json ==
        R"({"indicators":[{"probability":0.62,"title":"A","weight":3}],"latent":{"link":"logit"},)"
        R"("regions":[{"from":0.8,"name":"War"}],"total":{"name":"Votes","threshold":270}})");
  CHECK(parseMarketFile("#scenario,Dry,0.25\n#scenario,Wet,75%\ntitle,probability if "
                        "wet,Probability if DRY\nA,0.9,0.1")
            .json ==
        R"({"indicators":[{"probabilities":[0.1,0.9],"title":"A"}],"latent":{"classes":)"
        R"([{"name":"Dry","weight":0.25},{"name":"Wet","weight":0.75}],"kind":"classes"}})");
  CHECK(parseMarketFile("title,probability,loading on Sun,loading on Rain\nA,0.5,,-0.4").json ==
        R"({"indicators":[{"loadings":[0.0,-0.4],"probability":0.5,"title":"A"}],)"
        R"("latent":{"factors":[{"name":"Sun"},{"name":"Rain"}],"kind":"factors"}})");
  CHECK(parseMarketFile(
            "#factor,A\n#factor,B\n#factor,C\n#correlation,c,a,0.3\ntitle,probability\nQ,0.5")
            .json.find(R"("correlations":[0,0.3,0])") != std::string::npos);
  CHECK(parseMarketFile("#factor,A,,,2035,8,year\n#factor,B\ntitle,probability\nQ,0.5")
            .json.find(R"({"mean":2035.0,"name":"A","sd":8.0,"unit":"year"})") !=
        std::string::npos);
  CHECK(parseMarketFile("title,unit,min,max,median,low,high\nA,%,0%,10%,3%,2,4").json ==
        R"({"indicators":[{"answers":{"kind":"numeric","max":10.0,"min":0.0,"unit":"%"},)"
        R"("range":{"high":4.0,"low":2.0,"median":3.0},"title":"A"}]})");
  CHECK(parseMarketFile("Title,Probability,Loadings,Close date\nA,0.5,-0.8,2031-01-01").json ==
        parseMarketFile("title,probability,loading,closesAt\nA,0.5,-0.8,2031-01-01").json);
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
  CHECK(readMarketFile("Will wheat, or rye, top 8 t? 60%\r\n\nRain\t0,25\nWill prices rise "
                       "3%\nHigh, or low?\n") ==
        R"({"ignoredColumns":[],"market":{"indicators":[)"
        R"({"probability":0.6,"title":"Will wheat, or rye, top 8 t?"},)"
        R"({"probability":0.25,"title":"Rain"},{"probability":0.5,"title":"Will prices rise 3%"},)"
        R"({"probability":0.5,"title":"High, or low?"}]}})");
}

}  // namespace
}  // namespace lavex::files
