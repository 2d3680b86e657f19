-- Posts the reviews in the file $REVIEWS, one a line, in turn.
local requests, sent = {}, 0

function init()
  for review in io.lines(os.getenv("REVIEWS")) do
    requests[#requests + 1] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, review)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local e = summary.errors
  local errors = e.connect + e.read + e.write + e.status + e.timeout
  io.write(string.format("\n%d %d %d %d\n", summary.requests, summary.duration, latency:percentile(50), errors))
end
