#include "tools/bench/postgres.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <random>
#include <system_error>
#include <thread>

namespace lavex::bench {
namespace {

constexpr int kReadinessTriesMax = 600;

int freeLoopbackPort() {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool isBound = bind(probe, generic, size) == 0 && getsockname(probe, generic, &size) == 0;
  const int error = errno;
  close(probe);
  if (!isBound) throw std::system_error(error, std::generic_category(), "cannot find a free port");
  return ntohs(address.sin_port);
}

// PostgreSQL refuses to run as root, and must not outlive this program.
std::vector<std::string> postgresCommand(const std::string& program,
                                         const std::vector<std::string>& arguments) {
  std::vector<std::string> words{"setpriv", "--pdeathsig=QUIT"};
  if (geteuid() == 0)
    words.insert(words.end(), {"--reuid=postgres", "--regid=postgres", "--clear-groups"});
  words.insert(words.end(), {"env", "--chdir=/", findProgram(program).value()});
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

void runAsPostgres(const std::string& program, const std::vector<std::string>& arguments) {
  Process(postgresCommand(program, arguments)).finish();
}

}  // namespace

bool ScratchPostgres::isInstalled() { return findProgram("initdb").has_value(); }

ScratchPostgres::ScratchPostgres(bool flushes) : port_(freeLoopbackPort()), flushes_(flushes) {
  std::random_device entropy;
  password_ = fmt::format("{:x}{:x}{:x}", entropy(), entropy(), entropy());
  const std::string passwordFile = folder_.write("password", password_);
  if (geteuid() == 0) Process({"chown", "-R", "postgres:", folder_.pathOf("")}).finish();
  runAsPostgres("initdb",
                {"--pgdata", folder_.pathOf("data"), "--username=lavex", "--auth=scram-sha-256",
                 "--pwfile", passwordFile, "--encoding=UTF8", "--no-locale", "--no-sync"});
  start();
}

ScratchPostgres::~ScratchPostgres() { crash(); }

std::string ScratchPostgres::newDatabase() {
  const std::string name = fmt::format("exchange{}", ++databases_);
  runAsPostgres("createdb", {"--maintenance-db", urlOf("postgres"), name});
  return urlOf(name);
}

void ScratchPostgres::crashAndRestart() {
  crash();
  start();
}

std::string ScratchPostgres::urlOf(const std::string& database) const {
  return fmt::format("postgres://lavex:{}@127.0.0.1:{}/{}?sslmode=disable", password_, port_,
                     database);
}

void ScratchPostgres::crash() {
  if (server_) kill(server_->id(), SIGQUIT);
  server_.reset();
}

void ScratchPostgres::start() {
  const std::string port = std::to_string(port_);
  server_.emplace(postgresCommand(
      "postgres", {"-D", folder_.pathOf("data"), "-h", "127.0.0.1", "-p", port, "-k", "",
                   "--log_min_messages=panic", flushes_ ? "--fsync=on" : "--fsync=off"}));
  for (int tries = 1;; ++tries) {
    try {
      return runAsPostgres("pg_isready", {"--dbname", urlOf("postgres")});
    } catch (const std::runtime_error&) {
      if (tries == kReadinessTriesMax) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }
}

}  // namespace lavex::bench
