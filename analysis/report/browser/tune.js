// The lines that `tune` gives for the manifest, with their indentation kept for copying.
onStart(() => {
  const box = document.querySelector(".tuned-manifest");
  if (box) add(box, "pre", "", pageData("tuned").manifest);
});
