"""Reports one decision to Whytap, and prints the task's history.

pip install -r requirements.txt
WHYTAP_TOKEN=HOST_TOKEN python decisions.py TASK_ID
"""

import json
import os
import sys
from pathlib import Path

import grpc

# gRPC looks for proto files on the module path, and compiles them as it loads them.
sys.path.append(str(Path(__file__).resolve().parents[2] / "proto"))
host_messages, host_services = grpc.protos_and_services("whytap/v1/host_service.proto")
task_messages, task_services = grpc.protos_and_services("whytap/v1/task_service.proto")

Metadata = tuple[tuple[str, str], ...]


def report(channel: grpc.Channel, metadata: Metadata, task_id: str) -> None:
    decision = {
        "task_id": task_id,
        "step_index": 1,
        "tool_name": "tap",
        "arguments_json": json.dumps({"element": 3}),
        "rationale": "The switch for the dark theme is off.",
    }
    events = [host_messages.ReportRequest(decision=decision)]
    # Once the stream has ended well, each event is committed or rejected.
    for response in host_services.HostServiceStub(channel).Report(iter(events), metadata=metadata):
        for rejection in response.rejections:
            sys.exit(f"rejected: {rejection.reason}")


def print_history(channel: grpc.Channel, metadata: Metadata, task_id: str) -> None:
    tasks = task_services.TaskServiceStub(channel)
    request = task_messages.ListDecisionsRequest(task_id=task_id)
    while True:
        page = tasks.ListDecisions(request, metadata=metadata)
        for decision in page.decisions:
            # An absent rationale is not an empty one.
            rationale = decision.rationale if decision.HasField("rationale") else None
            print(json.dumps([decision.step_index, decision.tool_name, rationale]))
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token


def main() -> None:
    if len(sys.argv) != 2 or "WHYTAP_TOKEN" not in os.environ:
        sys.exit(__doc__)
    metadata = (("authorization", f"Bearer {os.environ['WHYTAP_TOKEN']}"),)
    # Beyond loopback, use grpc.secure_channel(address, grpc.ssl_channel_credentials()).
    with grpc.insecure_channel(os.environ.get("WHYTAP_CLOUD", "127.0.0.1:50051")) as channel:
        report(channel, metadata, sys.argv[1])
        print_history(channel, metadata, sys.argv[1])


if __name__ == "__main__":
    main()
