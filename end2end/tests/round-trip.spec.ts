import { Editor, changedLines, corpus, expect, samples, superDialog, templates, test, turing } from "../support/index.ts";

for (const sample of samples) {
  test(`${sample.format}: reword, add, wire and drag; undo it all; redo and reload`, async ({ edit, page }) => {
    const editor = await edit(sample, "view=40,120,0.8");
    const states = [await editor.exported()];
    expect(states[0]).toBe(sample.text);

    await editor.select("ask");
    const field = editor.field(sample.field);
    await field.fill((await field.inputValue()).replace(sample.wording, "Ask which morning suits them."));
    await expect(editor.card("ask")).toContainText("which morning");
    states.push(await editor.exported());
    expect(changedLines(sample.text, states[1])).toEqual([expect.stringContaining("Ask which morning suits them.")]);

    await page.locator("[data-kind]").first().dragTo(editor.canvas, { targetPosition: { x: 420, y: 600 } });
    const added = (await page.locator(".card.selected").getAttribute("data-node"))!;
    states.push(await editor.exported());

    await editor.drag(editor.port("ask", 0), editor.header(added));
    states.push(await editor.exported());
    await editor.drag(editor.port(added, -1), editor.header("bye"));
    await expect(editor.card(added).locator("[data-port=wired]")).toHaveCount(1);
    states.push(await editor.exported());
    expect(new Set(states).size).toBe(states.length);

    const dropped = (await editor.card(added).boundingBox())!;
    await editor.dragBy(editor.header(added), 80, 40);
    const dragged = (await editor.card(added).boundingBox())!;
    expect([dragged.x - dropped.x, dragged.y - dropped.y]).toEqual([expect.closeTo(80, 0), expect.closeTo(40, 0)]);
    states.push(await editor.exported());

    for (const state of states.slice(0, -1).reverse()) {
      await editor.press("Control+z");
      expect(await editor.exported()).toBe(state);
    }
    await expect(page.getByRole("button", { name: /^Undo/ })).toBeDisabled();
    for (const state of states.slice(1)) {
      await editor.press("Control+Shift+z");
      expect(await editor.exported()).toBe(state);
    }

    await page.reload();
    await editor.ready();
    await expect(editor.card("ask")).toContainText("which morning");
    await expect(editor.card(added).locator("[data-port=wired]")).toHaveCount(1);
    expect(await editor.card(added).boundingBox()).toEqual(dragged);
    expect(await editor.exported()).toBe(states.at(-1));
  });

  test(`${sample.format}: undoing a delete brings back the node, its edges and its comments`, async ({ edit }) => {
    const editor = await edit(sample);
    await editor.select("ask");
    await editor.press("Delete");
    await expect(editor.card("ask")).toHaveCount(0);
    expect(await editor.exported()).not.toContain(sample.wording);
    await editor.press("Control+z");
    await expect(editor.card("ask").locator("[data-port=wired]")).toHaveCount(1);
    expect(await editor.exported()).toBe(sample.text);
  });
}

test("a drag changes only positions", async ({ edit }) => {
  const editor = await edit(turing, "view=40,120,1");
  await editor.dragBy(editor.header("ask"), 30, 200);
  expect(changedLines(turing.text, await editor.exported()).map((line) => line.trim())).toEqual(['"x": 370,', '"y": 200']);
});

test("a drag leaves a file without positions alone, and the layout is kept beside it", async ({ edit, page }) => {
  const editor = await edit(superDialog, "view=40,120,1");
  const still = await editor.card("ask").boundingBox();
  await editor.dragBy(editor.header("bye"), 30, 200);
  const moved = await editor.card("bye").boundingBox();
  expect(await editor.exported()).toBe(superDialog.text);
  await page.reload();
  await editor.ready();
  expect([await editor.card("ask").boundingBox(), await editor.card("bye").boundingBox()]).toEqual([still, moved]);
});

test("the transpiler's column opens laid out, and the first move writes that layout in one undo step", async ({ edit }) => {
  const flow = JSON.parse(turing.text);
  flow.graph.nodes.forEach((node: { position: object }, index: number) => (node.position = { x: 0, y: 120 * index }));
  const file = { ...turing, text: JSON.stringify(flow, null, 2) };
  const editor = await edit(file);
  expect((await editor.card("ask").boundingBox())!.x).toBeGreaterThan((await editor.card("start").boundingBox())!.x);
  expect(await editor.exported()).toBe(file.text);

  await editor.dragBy(editor.header("bye"), 0, -60);
  const [start, ask] = JSON.parse(await editor.exported()).graph.nodes;
  expect(ask.position.x).toBeGreaterThan(start.position.x + 240);
  await editor.press("Control+z");
  expect(await editor.exported()).toBe(file.text);
});

for (const file of [...templates, ...corpus]) {
  test(`${file.name} shows readably and comes back byte for byte`, async ({ page, server, upload }) => {
    const windows = `\uFEFF${file.text.replaceAll("\n", "\r\n")}`;
    const saved = new Editor(page, await upload({ ...file, text: windows }));
    const editor = await new Editor(page, await upload(file)).open();
    await expect(page.locator(".problem-counts")).toHaveText(/No problems|\d+ (warning|hint)/);
    expect((await editor.view()).zoom).toBeGreaterThanOrEqual(0.5);

    const boxes = await page.locator("[data-node]").evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().toJSON()));
    expect(boxes.length).toBeGreaterThan(0);
    const overlapping = boxes.filter((a, i) =>
      boxes.slice(0, i).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
    );
    expect(overlapping).toEqual([]);
    const overfull = await page.locator("[data-node]").evaluateAll((cards) =>
      cards.filter((card) => Math.abs(card.lastElementChild!.getBoundingClientRect().bottom - card.getBoundingClientRect().bottom) > 9),
    );
    expect(overfull).toEqual([]);

    await server.kill();
    await server.start();
    expect(await editor.exported()).toBe(file.text);
    expect(await saved.stored()).toBe(windows);
  });
}
