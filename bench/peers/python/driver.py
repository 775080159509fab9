"""Runs one peer on the job in the JSON file given, and writes its answers to a file.

Settings come from the environment, as each peer documents them. No peer code is patched.
"""

import asyncio
import ipaddress
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SHORT_ANSWER = "Answer in one or two sentences, citing your sources."
LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}

refused: set[str] = set()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def stay_on_loopback(event: str, args: tuple) -> None:
    """An audit hook: it runs before the call, so what it refuses never reaches the network."""
    if event in LOOKUPS:
        host = args[0]
    elif event in SENDS and args[1] is not None:
        host = args[1][0] if isinstance(args[1], tuple) else args[1]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else str(host)
    if not is_loopback(host):
        refused.add(host)
        raise PermissionError(f"The benchmark stays on loopback: {host}")


def gpt_researcher(questions: list[str], concurrency: int, options: dict) -> list[str]:
    from gpt_researcher import GPTResearcher

    async def answer(question: str, turn: asyncio.Semaphore) -> str:
        async with turn:
            researcher = GPTResearcher(question, verbose=False, agent=options.get("agent"), role=options.get("role"))
            if options.get("quickSearch"):
                return await researcher.quick_search(question, aggregated_summary=True)
            await researcher.conduct_research()
            return await researcher.write_report(custom_prompt=f"{SHORT_ANSWER}\nQuestion: {question}")

    async def answer_all() -> list[str]:
        turn = asyncio.Semaphore(concurrency)
        return await asyncio.gather(*(answer(question, turn) for question in questions))

    return asyncio.run(answer_all())


def local_deep_research(questions: list[str], concurrency: int, options: dict) -> list[str]:
    from local_deep_research.api import quick_summary

    settings = {"general.output_instructions": SHORT_ANSWER, **options}

    def answer(question: str) -> str:
        return quick_summary(question, settings_override=settings)["summary"]

    with ThreadPoolExecutor(concurrency) as pool:
        return list(pool.map(answer, questions))


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    job = json.loads(Path(sys.argv[1]).read_bytes())
    run = {"gpt-researcher": gpt_researcher, "local-deep-research": local_deep_research}[job["peer"]]
    answers = run(job["questions"], job["concurrency"], job["options"])
    Path(job["out"]).write_text(json.dumps({"answers": answers, "refused": sorted(refused)}))
