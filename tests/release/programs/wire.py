"""Sends a stored conversation with pyzmq alone, and prints the replies. Arguments as for `python_api.py`."""

import base64
import gzip
import json
import sys

import zmq

stored, _, address = sys.argv[1:]
replies = []
with zmq.Context() as context, context.socket(zmq.DEALER) as socket, gzip.open(f"{stored}/messages.jsonl.gz") as lines:
    socket.RCVTIMEO, socket.LINGER = 120_000, 0
    socket.connect(address)
    for message in map(json.loads, lines):
        socket.send_multipart([message["json"].encode(), *map(base64.b64decode, message["parts"])])
        reply = socket.recv_json()
        if "reports" in reply:
            reply["reports"] = reply["reports"][-1:]
        replies.append(reply)

print(json.dumps(replies))
