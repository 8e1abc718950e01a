"""The paper's experiment: partition a shop, predict the lost links, and score the result."""
