#include "storage/sql/file_lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "storage/sql/connection.h"

namespace lavex::sql {

FileLock::FileLock(const std::string& databasePath, Purpose purpose) : purpose_(purpose) {
  // Through any links, so that two names for one file share a lock.
  const std::string path = std::filesystem::weakly_canonical(databasePath).string() + "-lock";
  descriptor_ = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0) {
    throw Failure(fmt::format("cannot open {}: {}", path, std::generic_category().message(errno)));
  }
}

FileLock::~FileLock() { ::close(descriptor_); }

bool FileLock::tryLock() { return request(F_OFD_SETLK, F_WRLCK); }

void FileLock::lock() {
  while (!request(F_OFD_SETLKW, F_WRLCK)) {
    if (errno != EINTR)
      throw Failure("cannot lock the database: " + std::generic_category().message(errno));
  }
}

void FileLock::unlock() noexcept { request(F_OFD_SETLK, F_UNLCK); }

bool FileLock::request(int command, short type) const noexcept {
  struct flock range{
      .l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(purpose_), .l_len = 1};
  return ::fcntl(descriptor_, command, &range) == 0;
}

}  // namespace lavex::sql
