-- Sends the bodies of a file in turn. A body's "call_id":"" is given a new id each time.
local bodies, prepared, at = {}, {}, 0

function init(args)
  wrk.method, wrk.headers["Authorization"], run = "POST", "Bearer " .. args[2], args[3]
  wrk.headers["Content-Type"] = "application/json"
  for body in io.lines(args[1]) do
    bodies[#bodies + 1] = body
    prepared[#bodies] = body:sub(1, 13) ~= '{"call_id":""' and wrk.format(nil, nil, nil, body)
  end
end

function request()
  at = at + 1
  local n = at % #bodies + 1
  return prepared[n] or wrk.format(nil, nil, nil, '{"call_id":"' .. run .. at .. bodies[n]:sub(13))
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests":%d,"seconds":%f,"errors":%d,"medianMs":%f,"p99Ms":%f}',
    summary.requests, summary.duration / 1e6,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end
