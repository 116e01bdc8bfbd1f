SwaggerUIBundle({
  url: `${document.documentElement.dataset.root}/openapi.json`,
  dom_id: "#api",
  tryItOutEnabled: true,
  validatorUrl: null,
});
