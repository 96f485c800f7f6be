// The API's reference page: plain HTML with no script, so it works offline.
import { operations, specification } from "../../schema/openapi.mjs";

const escaped = (text) => String(text).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const prose = (text = "") => escaped(text).replace(/`([^`]+)`/g, "<code>$1</code>");
const each = (items, render) => items.map(render).join("");
const nameOf = ({ $ref }) => $ref.split("/").at(-1);

function resolved(node) {
  if (!node.$ref) return node;
  return node.$ref
    .split("/")
    .slice(1)
    .reduce((inner, key) => inner[key], specification);
}

// An object's own fields, and those that it takes from others.
function fieldsOf(schema) {
  const { allOf = [], properties = {}, required = [] } = resolved(schema);
  const own = Object.entries(properties).map(([name, field]) => ({
    name,
    field,
    required: required.includes(name),
  }));
  return [...allOf.flatMap(fieldsOf), ...own];
}

function typeOf(schema) {
  if (schema.$ref) return `<a href="#${nameOf(schema)}">${nameOf(schema)}</a>`;
  if (schema.oneOf) return schema.oneOf.map(typeOf).join(" or ");
  const values = schema.enum ?? ("const" in schema && [schema.const]);
  if (values) return values.map((value) => `<code>${escaped(value)}</code>`).join(", ");
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  const limits = "maximum" in schema ? `, ${schema.minimum} to ${schema.maximum}` : "";
  return [schema.type ?? "object"].flat().join(" or ") + limits;
}

function fieldList(fields) {
  const row = ({ name, field, required }) => {
    const inner = field.items ?? field;
    return `<dt><code>${escaped(name)}</code>${required ? "" : "<small>optional</small>"}</dt>
      <dd><span class="type">${typeOf(field)}</span> ${prose(field.description)}
      ${inner.$ref ? "" : fieldList(fieldsOf(inner))}</dd>`;
  };
  return fields.length > 0 ? `<dl>${each(fields, row)}</dl>` : "";
}

const shapeOf = (schema) => fieldList(fieldsOf(schema)) || `<p class="type">${typeOf(schema)}</p>`;

function contentOf(title, node) {
  const { description, content = {} } = resolved(node);
  const shape = ([type, { schema }]) =>
    type === "application/json" ? shapeOf(schema) : `<p class="type">${type}</p>`;
  return `<h4>${title}</h4><p>${prose(description)}</p>${each(Object.entries(content), shape)}`;
}

const parametersIn = (place, parameters) =>
  parameters
    .map(resolved)
    .filter((parameter) => parameter.in === place)
    .map(({ name, schema, description }) => ({ name, field: { ...schema, description } }));

function operationSection({ method, path, operation }) {
  const query = parametersIn("query", operation.parameters);
  const [status, response] = Object.entries(operation.responses)[0];
  return `<section id="${operation.operationId}">
    <h3><span class="method">${method}</span> <code>${path}</code></h3>
    <p>${prose(operation.summary)}. ${prose(operation.description)}
    ${operation.security ? "<small>no account needed</small>" : ""}</p>
    ${query.length > 0 ? `<h4>Query</h4>${fieldList(query)}` : ""}
    ${operation.requestBody ? contentOf("Body", operation.requestBody) : ""}
    <details><summary>Answer</summary>${contentOf(status, response)}</details></section>`;
}

const { info, tags, components } = specification;
const tagged = (name) => operations.filter(({ operation }) => operation.tags[0] === name);
const link = ({ method, path, operation }) =>
  `<a href="#${operation.operationId}"><span class="method">${method}</span> ${path}</a>`;
const schemaSection = ([name, schema]) =>
  `<section id="${name}"><h3>${name}</h3><p>${prose(schema.description)}</p>${shapeOf(schema)}</section>`;
const codeRow = ([code, meaning]) => `<dt><code>${code}</code></dt><dd>${prose(meaning)}</dd>`;

export const referencePage = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${info.title} API reference</title><link rel="stylesheet" href="/reference.css"></head><body>
<nav aria-label="Routes">${each(tags, ({ name }) => `<h2>${name}</h2>${each(tagged(name), link)}`)}
<h2>More</h2><a href="#errors">Errors</a><a href="#types">Types</a><a href="/v1/openapi.json">openapi.json</a></nav>
<main><h1>${info.title} API reference</h1><p>${prose(info.summary)} ${prose(info.description)}</p>
${each(Object.values(components.securitySchemes), ({ description }) => `<p>${prose(description)}</p>`)}
<h2>Headers</h2>${fieldList(parametersIn("header", Object.values(components.parameters)))}
${each(tags, ({ name, description }) => `<h2>${name}</h2><p>${prose(description)}</p>${each(tagged(name), operationSection)}`)}
<h2 id="errors">Errors</h2><p>A refusal is an <a href="#Error">Error</a> with one of these codes.</p>
<dl>${each(Object.entries(components.schemas.ErrorCode["x-enumDescriptions"]), codeRow)}</dl>
<h2 id="types">Types</h2>${each(
  Object.entries(components.schemas).sort(([a], [b]) => a.localeCompare(b)),
  schemaSection,
)}
</main></body></html>
`;
