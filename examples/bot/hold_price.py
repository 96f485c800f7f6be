"""Keeps a yes/no question near your own probability, until it closes or the budget is spent.

Usage: LAVEX_KEY=... python3 hold_price.py SERVER_URL MARKET_ID QUESTION_ID PROBABILITY BUDGET
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid

TOLERANCE = 0.02
POLL_SECONDS = float(os.environ.get("POLL_SECONDS", 30))

if len(sys.argv) != 6 or "LAVEX_KEY" not in os.environ:
    sys.exit(__doc__)
server, market_id, question_id = sys.argv[1:4]
belief, budget = map(float, sys.argv[4:6])


def call(path, body=None):
    """Tries until it is answered. Every try has the same key, so a bet is made at most once."""
    request = urllib.request.Request(
        f"{server.rstrip('/')}/v1/markets/{market_id}{path}",
        data=body and json.dumps(body).encode(),
        headers={
            "Authorization": f"Bearer {os.environ['LAVEX_KEY']}",
            "Content-Type": "application/json",
            "Idempotency-Key": str(uuid.uuid4()),
        },
    )
    while True:
        try:
            with urllib.request.urlopen(request, timeout=60) as response:
                return json.load(response)
        except (OSError, http.client.HTTPException) as error:
            if isinstance(error, urllib.error.HTTPError) and error.code < 500 and error.code != 429:
                sys.exit(json.load(error)["message"])
            print(f"Trying again: {error}", file=sys.stderr)
            time.sleep(POLL_SECONDS)


while budget >= 0.01:
    question = {one["questionId"]: one for one in call("")["indicators"]}.get(question_id, {})
    if "probability" not in question:
        sys.exit(f"Market {market_id} has no yes/no question {question_id}")
    if question["status"] != "open":
        break
    if abs(question["probability"] - belief) > TOLERANCE:
        move = {"kind": "news", "questionId": question_id, "probability": belief}
        bet = call("/bets", {"move": move, "budget": round(budget, 6)})
        budget -= bet["stake"]
        print(f"Staked {bet['stake']:.2f} at {question['probability']:.0%}", flush=True)
    time.sleep(POLL_SECONDS)
