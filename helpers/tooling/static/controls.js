// Renders the interactive charts whose JSON payloads helpers/page/controls.py embeds in a page.

const DATASET_NAME = "view"; // must equal DATASET_NAME in controls.py

function createElement(tagName, properties, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  element.append(...children);
  return element;
}

// Returns { field, label }. The value of field is an index into inputSpec.values.
function createDropdown(inputSpec) {
  const options = inputSpec.values.map((text, index) => new Option(text, index));
  const field = createElement("select", {}, ...options);
  field.value = inputSpec.default_index;
  return { field, label: createElement("label", {}, inputSpec.label, field) };
}

// Returns { field, label }, like createDropdown. The label also displays the selected value.
function createSlider(inputSpec) {
  const field = createElement("input", {
    type: "range",
    min: 0,
    max: inputSpec.values.length - 1,
    value: inputSpec.default_index,
  });
  const valueText = createElement("span", { className: "slider-value", ariaHidden: "true" });

  function updateValueText() {
    valueText.textContent = inputSpec.values[field.value];
    field.ariaValueText = valueText.textContent;
  }
  field.addEventListener("input", updateValueText);
  updateValueText();
  return { field, label: createElement("label", {}, inputSpec.label, field, valueText) };
}

// Returns the index of the selected state. States are in the order of Python's itertools.product.
function getStateIndex(inputSpecs, fields) {
  let stateIndex = 0;
  for (const [inputIndex, inputSpec] of inputSpecs.entries()) {
    stateIndex = stateIndex * inputSpec.values.length + Number(fields[inputIndex].value);
  }
  return stateIndex;
}

// Returns { captionText, rows }. A state is a list of indices into pool.
function decodeState(state, pool) {
  const [captionText, columnNames, ...columns] = state.map((poolIndex) => pool[poolIndex]);
  const rows = columns[0].map((_, rowIndex) =>
    Object.fromEntries(columnNames.map((name, index) => [name, columns[index][rowIndex]])),
  );
  return { captionText, rows };
}

// Renders spec in figure, at the width of figure, and returns the Vega view.
async function embedChart(figure, spec, altText) {
  const autosize = { type: "fit-x", contains: "padding", resize: true };
  const options = { actions: false, renderer: "svg", logLevel: 1 }; // level 1 logs only errors
  const { view } = await vegaEmbed(figure, { ...spec, autosize }, options);
  // Set these after vegaEmbed, which assigns its own role and label to figure.
  figure.role = "img";
  figure.ariaLabel = altText;
  figure.querySelector("svg").ariaHidden = "true";
  new ResizeObserver(() => view.width(figure.clientWidth).runAsync()).observe(figure);
  return view;
}

async function initialiseControls(container) {
  const payload = JSON.parse(container.firstElementChild.textContent);
  const inputs = payload.inputs.map((inputSpec) =>
    inputSpec.is_slider ? createSlider(inputSpec) : createDropdown(inputSpec),
  );
  const fields = inputs.map((input) => input.field);
  const labels = inputs.map((input) => input.label);
  const toolbar = createElement("div", { className: "control-inputs" }, ...labels);
  const figure = createElement("div", { className: "chart" });
  const caption = createElement("p", { className: "chart-caption", ariaLive: "polite" });
  container.append(toolbar, figure, caption);
  const vegaView = await embedChart(figure, payload.spec, payload.alt_text);

  async function updateChart() {
    const stateIndex = getStateIndex(payload.inputs, fields);
    const { captionText, rows } = decodeState(payload.states[stateIndex], payload.pool);
    caption.textContent = captionText;
    await vegaView.data(DATASET_NAME, rows).runAsync();
    container.dataset.state = stateIndex; // tests and benchmarks wait for this attribute
  }
  container.addEventListener("input", updateChart);
  await updateChart();
}

document.querySelectorAll(".controls").forEach(initialiseControls);
