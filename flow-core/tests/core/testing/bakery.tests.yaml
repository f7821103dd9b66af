# Two of these go alike on both engines.
mocks:
  charge: {body: {paid: true}}
tests:
  - name: Sold out
    steps:
      - say: A bagel
        decide: [{choose: orders, values: {loaf: bagel}}, lack_it]
    expect: {path: [greet, stock, sorry], ended: true}
  - name: Orders
    steps:
      - say: Rye
        decide: [{choose: orders, values: {loaf: rye}}, have_it]
      - say: How much?
        decide: {choose: __stay_on_node__, values: {brief_response: Two pounds.}}
        at: pay
  - name: Pays
    steps:
      - say: Rye
        decide: [{choose: orders, values: {loaf: rye}}, have_it]
      - tool: pays
        at: thanks
  - name: Dithers
    steps:
      - say: Rye
        decide: [{choose: orders, values: {loaf: rye}}, have_it]
      - say: Hmm
      - say: Well
        at: sorry
