tests:
  - name: Exactly £100 is accepted at once
    steps:
      - {say: ada@example.com, at: ask-purpose}
      - {say: A train to the Leeds office, at: ask-amount}
      - {say: "100", at: end-accepted}
    expect:
      variables:
        claim_note: "Pay £100 to ada@example.com for: A train to the Leeds office"
      ended: true

  - name: A larger claim waits for the finance team
    steps:
      - {say: ada@example.com, at: ask-purpose}
      - {say: A hotel for the trade fair, at: ask-amount}
      - {say: "100.01", at: approval/ask-finance}
      - {approve: approve, at: end-accepted}
    expect:
      variables:
        claim_note: "Pay £100.01 to ada@example.com for: A hotel for the trade fair"
      ended: true

  - name: A refused claim never reaches payroll
    steps:
      - {say: ada@example.com, at: ask-purpose}
      - {say: A new desk chair, at: ask-amount}
      - {say: "640", at: approval/ask-finance}
      - {approve: reject, at: end-declined}
    expect:
      variables: {claim_note: null}
      ended: true

  - name: No answer in two days is a refusal
    steps:
      - {say: ada@example.com, at: ask-purpose}
      - {say: A new desk chair, at: ask-amount}
      - {say: "640", at: approval/ask-finance}
      - {wait: 172801, at: end-declined}
    expect:
      variables: {decision: reject, claim_note: null}

  - name: Giving up does not count as an accepted claim
    steps:
      - {say: ada@example.com, at: ask-purpose}
      - {say: Never mind, decide: abandoned, at: end-declined}
    expect:
      variables: {claim_note: null}
      ended: true
