tests:
  - name: An exchange asks for the replacement
    steps:
      - says: which item
      - {say: The blue raincoat, at: ask-wish}
      - {say: Exchange, at: ask-replacement}
      - {say: One size larger, at: ask-email}
      - {say: ada@example.com, at: end}
    expect:
      path: [start, ask-item, ask-wish, route-wish, ask-replacement, ask-email, write-note, end]
      variables:
        return_note: "Exchange for The blue raincoat: One size larger (ada@example.com)"
      ended: true

  - name: A refund asks what went wrong
    steps:
      - {say: The teapot, at: ask-wish}
      - {say: Refund, at: ask-reason, says: the refund does not depend on it}
      - {say: Arrived damaged, at: ask-email}
      - {say: ada@example.com, at: end}
    expect:
      variables:
        return_note: "Refund for The teapot: Arrived damaged (ada@example.com)"
      ended: true

  - name: Someone who cannot decide is asked what went wrong
    steps:
      - {say: The teapot, at: ask-wish}
      - say: I am not sure yet
        decide:
          - {at: ask-wish, choose: answered, values: {value: not sure}}
          - {at: route-wish, choose: none}
        at: ask-reason

  - name: The label waits for a real email address
    start: ask-email
    variables: {item: The teapot, wish: Refund, details: Arrived damaged}
    steps:
      - {say: The usual one, at: ask-email}
    expect:
      variables: {email: null}
      ended: false
