#pragma once

// What an exchange knows at one moment. Every record follows from the events before it.
#include "engine/exchange/records/accounts.h"
#include "engine/exchange/records/community.h"
#include "engine/exchange/records/ids.h"
#include "engine/exchange/records/listings.h"
#include "engine/exchange/records/markets.h"
#include "engine/exchange/records/questions.h"
