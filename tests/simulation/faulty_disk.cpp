#include "tests/simulation/faulty_disk.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string_view>

namespace lavex::simulation {
namespace {

constexpr std::size_t kSectorBytes = 512;

}  // namespace

FaultyDisk::FaultyDisk(Random& random)
    : random_(random), real_(sqlite3_vfs_find(nullptr)), faulty_(*real_) {
  current_ = this;
  faulty_.zName = "faulty";
  faulty_.xOpen = open;
  faulty_.xDelete = remove;
  sqlite3_vfs_register(&faulty_, 1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&faulty_);
  sqlite3_vfs_register(real_, 1);
}

void FaultyDisk::restartProgram() {
  isDead_ = false;
  fullFor_ = 0;
}

void FaultyDisk::restartMachine() {
  restartProgram();
  for (auto& [path, file] : files_) {
    const double survival = random_.oneOf(std::array{0.0, 0.5, 0.98});
    for (const Sector& sector : file.pending) {
      if (random_.chance(survival)) {
        file.settle(sector);
      } else {
        ++counts.lostSectors;
      }
    }
    file.pending.clear();
    std::ofstream(path, std::ios::binary | std::ios::trunc) << file.flushed;
    std::filesystem::remove(path + "-shm");
  }
}

void FaultyDisk::File::settle(const Sector& sector) {
  const std::size_t end = sector.offset + sector.bytes.size();
  if (sector.bytes.empty() || end > flushed.size()) flushed.resize(end);
  flushed.replace(sector.offset, sector.bytes.size(), sector.bytes);
}

bool FaultyDisk::strikes(double exposure) {
  if (isDead_) return true;
  if (!random_.chance(exposure * faultChance)) return false;
  isDead_ = random_.chance(0.3);
  return true;
}

int FaultyDisk::open(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* handle, int flags,
                     int* outFlags) {
  FaultyDisk& disk = *current_;
  const int status = disk.real_->xOpen(disk.real_, path, handle, flags, outFlags);
  if (status != SQLITE_OK || path == nullptr) return status;
  // A new database is flushed under another name, and renamed.
  const auto [file, isNew] = disk.files_.try_emplace(path);
  if (isNew) {
    std::ifstream stored(path, std::ios::binary);
    file->second.flushed.assign(std::istreambuf_iterator<char>(stored), {});
  }
  Handle& opened = disk.handles_[handle] = {&file->second, handle->pMethods, *handle->pMethods};
  opened.faulty.xRead = read;
  opened.faulty.xWrite = write;
  opened.faulty.xTruncate = truncate;
  opened.faulty.xSync = flush;
  handle->pMethods = &opened.faulty;
  return status;
}

int FaultyDisk::remove(sqlite3_vfs* /*vfs*/, const char* path, int /*flushesFolder*/) {
  FaultyDisk& disk = *current_;
  if (disk.isDead_) return SQLITE_IOERR_DELETE;
  disk.files_.erase(path);
  return disk.real_->xDelete(disk.real_, path, 0);
}

int FaultyDisk::read(sqlite3_file* handle, void* bytes, int size, sqlite3_int64 offset) {
  FaultyDisk& disk = *current_;
  if (!disk.strikes()) return disk.handles_.at(handle).real->xRead(handle, bytes, size, offset);
  ++disk.counts.failedReads;
  return SQLITE_IOERR_READ;
}

int FaultyDisk::write(sqlite3_file* handle, const void* bytes, int size, sqlite3_int64 offset) {
  FaultyDisk& disk = *current_;
  if (disk.isDead_) return SQLITE_IOERR_WRITE;
  if (disk.fullFor_ == 0 && disk.random_.chance(disk.faultChance / 4)) disk.fullFor_ = 8;
  if (disk.fullFor_ > 0) {
    --disk.fullFor_;
    ++disk.counts.refusedForSpace;
    return SQLITE_FULL;
  }
  // A write that fails has done some of its work.
  const bool fails = disk.strikes();
  const std::string_view written(static_cast<const char*>(bytes),
                                 fails ? disk.random_.below(size) : size);
  const Handle& opened = disk.handles_.at(handle);
  for (std::size_t done = 0; done < written.size();) {
    const std::size_t at = offset + done;
    const std::string_view piece = written.substr(done, kSectorBytes - at % kSectorBytes);
    opened.file->pending.push_back({at, std::string(piece)});
    done += piece.size();
  }
  const int status = written.empty() ? SQLITE_OK
                                     : opened.real->xWrite(
                                           handle, bytes, static_cast<int>(written.size()), offset);
  disk.counts.failedWrites += fails ? 1 : 0;
  return fails ? SQLITE_IOERR_WRITE : status;
}

int FaultyDisk::truncate(sqlite3_file* handle, sqlite3_int64 size) {
  FaultyDisk& disk = *current_;
  if (disk.strikes()) return SQLITE_IOERR_TRUNCATE;
  const Handle& opened = disk.handles_.at(handle);
  opened.file->pending.push_back({static_cast<std::size_t>(size), {}});
  return opened.real->xTruncate(handle, size);
}

int FaultyDisk::flush(sqlite3_file* handle, int /*flags*/) {
  FaultyDisk& disk = *current_;
  // Flushes are few beside writes, and are where a fault does the most harm.
  if (disk.strikes(8)) {
    ++disk.counts.failedFlushes;
    return SQLITE_IOERR_FSYNC;
  }
  File& file = *disk.handles_.at(handle).file;
  for (const Sector& sector : file.pending) file.settle(sector);
  file.pending.clear();
  return SQLITE_OK;
}

}  // namespace lavex::simulation
