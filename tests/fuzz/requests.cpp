// No request may crash the server, or be answered with a 500 or with broken JSON.
//
// An input is "METHOD TARGET BODY". In it $M, $N and $O stand for a market of each kind, $Q for a
// question, and $S and $R for a stateless state and record after a purchase, and $T and $L after a
// further move. What follows a line feed is triples of bytes that overwrite parts of those two,
// whose checksum would otherwise stop every change.
#include <zlib.h>

#include <cstdint>
#include <cstdlib>
#include <future>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "api/app/application.h"
#include "api/guard/secrets.h"
#include "api/service/service.h"
#include "tools/bench/scratch.h"

namespace lavex::api {
namespace {

class PlainRequest final : public http::Request {
 public:
  PlainRequest(std::string line, std::string apiKey)
      : line_(std::move(line)), authorization_("Key " + std::move(apiKey)) {}

  std::string_view method() const override { return word(0); }
  std::string_view target() const override { return word(method().size() + 1); }
  std::string_view body() const override { return from(method().size() + target().size() + 2); }
  std::string_view header(std::string_view name) const override {
    return name == "Authorization" ? std::string_view(authorization_) : std::string_view();
  }
  std::string_view cookie(std::string_view) const override { return {}; }
  const http::Client& client() const override { return client_; }
  bool wantsWebSocket() const override { return false; }
  bool isAbandoned() const override { return false; }
  void resume(std::function<void()> work) override { work(); }
  void respond(http::Response response) override { answer.set_value(std::move(response)); }

  std::promise<http::Response> answer;

 private:
  std::string_view from(std::size_t start) const {
    return std::string_view(line_).substr(std::min(start, line_.size()));
  }
  std::string_view word(std::size_t start) const {
    return from(start).substr(0, from(start).find(' '));
  }

  std::string line_;
  std::string authorization_;
  http::Client client_;
};

std::string patched(const std::string& token, std::string_view patches) {
  const std::size_t prefix = token.find('.') + 1;
  std::string bytes = fromBase64Url(token.substr(prefix)).value();
  bytes.resize(bytes.size() - 4);
  for (; patches.size() >= 3; patches.remove_prefix(3)) {
    const std::size_t place =
        static_cast<std::uint8_t>(patches[0]) + 256 * static_cast<std::uint8_t>(patches[1]);
    bytes[place % bytes.size()] = patches[2];
  }
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(sum >> shift);
  return token.substr(0, prefix) + toBase64Url(bytes);
}

class FuzzedExchange {
 public:
  FuzzedExchange() {
    service_.call(
        {kOperator, OpenAccount{.name = "admin", .credentials = {key_.terms}, .admin = true}});
    const std::string number =
        R"({"title":"n","answers":{"kind":"numeric","min":1,"max":9,"bins":4},"range":{"median":4,"low":2,"high":6})";
    const std::array<std::string, 3> markets{
        R"("indicators":[{"title":"a","probability":0.7},{"title":"b","probability":0.2},)" +
            number + "}]",
        R"("latent":{"kind":"classes","classes":[{"name":"x","weight":0.5},{"name":"y","weight":0.5}]},
           "indicators":[{"title":"a","probabilities":[0.2,0.8]},{"title":"b","probabilities":[0.9,0.3]},
                         {"title":"c","probabilities":[0.1,0.6]}])",
        R"("latent":{"kind":"factors","factors":[{"name":"x"},{"name":"y"}]},
           "indicators":[{"title":"a","probability":0.7,"loadings":[0.5,0]},{"title":"b","probability":0.4,"loadings":[0.6,0]},
                         {"title":"c","probability":0.2,"loadings":[0.5,0.1]},{"title":"d","probability":0.7,"loadings":[0,0.5]},
                         {"title":"e","probability":0.4,"loadings":[0,0.6]},{"title":"f","probability":0.2,"loadings":[0.1,0.5]}])"};
    for (const std::string& terms : markets) {
      const auto market = ask(R"(POST /v1/markets {"title":"m","liquidity":1,)" + terms + "}");
      names_["MNO"[kept_.size()]] = market.at("id");
      names_.try_emplace('Q', market.at("indicators").at(0).at("questionId"));
      kept_.push_back(ask(
          R"(POST /v1/calc/quote {"liquidity":1,"move":{"kind":"news","index":0,"probability":0.6},)" +
          terms + "}"));
      keptLegs_.push_back(ask(
          R"(POST /v1/calc/quote {"move":{"kind":"price","index":1,"probability":0.5},"state":)" +
          kept_.back().at("state").dump() + "}"));
    }
  }

  ~FuzzedExchange() {
    application_.stop();
    service_.stop();
  }

  void run(std::string_view input) {
    const std::string_view text = input.substr(0, input.find('\n'));
    const std::string_view patches = input.substr(std::min(text.size() + 1, input.size()));
    // The bytes left over after the triples choose the kind of market.
    const nlohmann::json& kept = kept_[patches.size() % 3];
    names_['S'] = patched(kept.at("state"), patches);
    names_['R'] = patched(kept.at("record"), patches);
    const nlohmann::json& leg = keptLegs_[patches.size() % 3];
    names_['T'] = patched(leg.at("state"), patches);
    names_['L'] = patched(leg.at("record"), patches);
    std::string line;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool named = text[i] == '$' && i + 1 < text.size() && names_.contains(text[i + 1]);
      line += named ? names_[text[++i]] : std::string(1, text[i]);
    }
    ask(line);
  }

 private:
  nlohmann::json ask(const std::string& line) {
    const auto request = std::make_shared<PlainRequest>(line, key_.text);
    auto answer = request->answer.get_future();
    application_.handle(request);
    const http::Response response = answer.get();
    if (response.status == 500) {
      std::cerr << "500 for " << line << '\n';
      std::abort();
    }
    if (response.more || response.contentType != "application/json") return {};
    return nlohmann::json::parse(response.body);
  }

  bench::ScratchFolder folder_;
  Service service_{{.database = folder_.pathOf("lavex.db")}};
  Application application_{service_, {.rateLimits = false}};
  Secret key_ = makeSecret(CredentialKind::apiKey, randomSeed());
  std::map<char, std::string> names_;
  std::vector<nlohmann::json> kept_;
  // A parameter move made after each purchase in `kept_`.
  std::vector<nlohmann::json> keptLegs_;
};

}  // namespace
}  // namespace lavex::api

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // Inputs close the markets and spend the money, so the exchange starts afresh now and then.
  constexpr int kInputsPerExchange = 3000;
  static std::unique_ptr<lavex::api::FuzzedExchange> exchange;
  static int inputs = 0;
  if (inputs++ % kInputsPerExchange == 0) exchange = std::make_unique<lavex::api::FuzzedExchange>();
  exchange->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
