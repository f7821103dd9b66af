// The shop's flows. Ask Operations before renaming a slot.
import { defineBundle, defineFlow as flow, type FlowSpec } from '@viglet/turing-flow-dsl';
import type { Notes } from './notes.js'

type Size = 'S' | 'M' | { custom: Array<number> };
interface Remark extends Notes<Size> { text?: string }

const edges = [
	{ source: 'start', target: 'end' }, // straight through
];

/** Reached from the main flow only. */
const returns: FlowSpec = flow({ id: 'returns', name: `Returns`, nodes: [{ id: 'start', type: 'start' }, { id: 'end', type: 'end' }], edges });

export const flows = defineBundle([
	flow({
		id: 'main',
		"name": "Tea \u2014 caf\xe9 \u{1F375}",
		description: undefined,
		triggerMode: 'ONCE' as const, /* or ALWAYS, in summer */
		personas: [/* none, yet */],
		slotInheritanceJson: '{"size": "cup", "*": "*"}',
		nodes: [
			// Where it begins.
			{ id: 'start', type: 'start' },
			{
				id: 'ask',
				type: 'aiQuestion',
				aiInstruction: `Greet the visitor.
Ask which tea they want, for \`\${price}\` a cup. \
Be brief.`,
				outputVariable: 'tea', // read by the till
				inlineOptions: ['Green', /* seasonal, */ 'Black'],
			},

			{
				id: 'size',
				type: 'aiQuestion',
				aiInstruction:
					'Ask what size they\'d like. ' +
					// Marketing wants this said.
					"Mention that large costs no more, " +
					'and thank them.',
				outputVariable: 'size'
			},
			{ id: 'wait', type: 'scheduleAgent', routineId: ('brew'), routineTimeoutMs: 60_000, 0x10: -.5e1 },
			{ id: 'back', type: 'subFlow', subFlowId: 'returns' },
			{ id: 'end', type: 'end' },
		],
		edges: [
			{ source: 'start', target: 'ask' },
			{ source: 'ask', target: 'size' },
			{ source: 'size', target: 'wait' },
			{ source: 'wait', target: 'back' },
			{ source: 'back', target: 'end' },
			/* More to come,
			   some day. */
		],
	} satisfies FlowSpec),
	returns,
]);
