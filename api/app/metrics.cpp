#include "api/app/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <unordered_map>

#include "api/service/service.h"

namespace lavex::api {
namespace {

prometheus::MetricFamily reading(const std::string& name, const std::string& help, double value) {
  prometheus::ClientMetric metric;
  metric.counter.value = value;
  metric.gauge.value = value;
  const bool counts = name.ends_with("_total");
  return {name,
          help,
          counts ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge,
          {metric}};
}

}  // namespace

struct Metrics::Series {
  prometheus::Registry registry;
  prometheus::Family<prometheus::Histogram>& seconds =
      prometheus::BuildHistogram()
          .Name("lavex_request_seconds")
          .Help("Time from a request's last byte to its answer")
          .Register(registry);
  prometheus::Family<prometheus::Counter>& failures = prometheus::BuildCounter()
                                                          .Name("lavex_failed_requests_total")
                                                          .Help("Requests answered with an error")
                                                          .Register(registry);
  std::unordered_map<const Route*, prometheus::Histogram*> byRoute;
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {}

Metrics::~Metrics() = default;

void Metrics::add(const Route& route) {
  const prometheus::Histogram::BucketBoundaries bounds{0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3};
  series_->byRoute[&route] = &series_->seconds.Add({{"route", route.name()}}, bounds);
}

void Metrics::count(const Route& route, unsigned status, double seconds) {
  series_->byRoute.at(&route)->Observe(seconds);
  if (status < 400) return;
  series_->failures.Add({{"route", route.name()}, {"status", std::to_string(status)}}).Increment();
}

std::string Metrics::render(const ServiceStats& stats, std::size_t subscribers) {
  std::vector<prometheus::MetricFamily> families = series_->registry.Collect();
  families.insert(
      families.end(),
      {reading("lavex_connections", "Open connections", connections()),
       reading("lavex_stream_clients", "Open WebSockets", subscribers),
       reading("lavex_events_total", "Events in the log", stats.lastSeq.value()),
       reading("lavex_commits_total", "Transactions made durable", stats.commits),
       reading("lavex_failed_commits_total", "Transactions that failed", stats.failedCommits),
       reading("lavex_commit_seconds_total", "Time spent committing", 1e-6 * stats.commitMicros),
       reading("lavex_repricings_total", "Writes priced again after a change", stats.repricings),
       reading("lavex_waiting_writes", "Writes that await their answer", stats.waiting)});
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace lavex::api
