"""Shows what each budget would buy, once the cost of learning is paid."""

import banditsim

for usd in [0.0001, 0.0004, 0.002]:
    results = banditsim.run("router.bandit", set={"usd": usd}, runs=100)
    thrifty = results.table("comparison").iloc[0]
    print(f"${usd} a request buys a mean score of {thrifty.average_reward:.2f}")
