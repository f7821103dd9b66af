# Checks the flows on each push and pull request.
# Set the repository variable TURNWISE_REPOSITORY to the git address that you install Turnwise from.
name: Flows
on: [push, pull_request]
permissions:
  contents: read
jobs:
  flows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/turnwise
          key: turnwise-1 # Change this to install a newer Turnwise.
      - name: Install Turnwise
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          SOURCE: ${{ vars.TURNWISE_REPOSITORY }}
        run: cargo install --locked --git "$SOURCE" turnwise
      - run: turnwise lint flows --format github
      - run: turnwise test flows
