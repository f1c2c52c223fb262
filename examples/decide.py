import json, os, sys, urllib.request

call = {"agent_id": "script", "session_id": "s-1", "task": "Check the repository",
        "tool": "Bash", "input": {"command": sys.argv[1]}, "cwd": os.getcwd()}
url = os.environ.get("STANDING_URL", "http://127.0.0.1:7411") + "/v1/decide"
headers = {"Authorization": "Bearer " + os.environ["STANDING_KEY"], "Content-Type": "application/json"}
reply = json.load(urllib.request.urlopen(urllib.request.Request(url, json.dumps(call).encode(), headers), timeout=15))
if reply["decision"] != "allow":
    sys.exit(reply["reason"]["message"])
print("allowed")
