#pragma once

#include <functional>
#include <string>

#include "storage/sql/connection.h"

// A SQLite database as files on disk. All of these throw a message for the operator.
namespace lavex::sql {

// Refuses what was meant as something other than a file's path, such as a URI.
void requireFilePath(const std::string& location);

// Makes a file that only its owner can read. It gets its name only once `fill` has succeeded, so a
// file under that name is never half made. First removes what killed calls left in the folder.
void createSqliteFile(const std::string& path, const std::function<void(Connection&)>& fill);

// Refuses a file that is missing or cut to nothing, or whose write-ahead log is another file's.
// Call it before connecting: SQLite would delete the log of the one, and apply that of the other.
void requireSoundFiles(const std::string& path);

// Lets requireSoundFiles() tell this file from any copy made before now. Call it before writing.
void stampSqliteFile(const std::string& path, Connection& connection);

// Whether this process may write to the file, and make files beside it.
bool isWritable(const std::string& path);
// Whether there is anything in its write-ahead log.
bool hasWriteAheadLog(const std::string& path);

}  // namespace lavex::sql
