// Speaks the utterances given as arguments through virtual-alexa, and prints each reply's SSML.
const { VirtualAlexa } = require("virtual-alexa");

async function converse(model, url, locale, ...utterances) {
  const alexa = VirtualAlexa.Builder().interactionModelFile(model).skillURL(url).locale(locale).create();
  console.log((await alexa.launch()).response.outputSpeech.ssml);
  for (const utterance of utterances) {
    console.log((await alexa.utter(utterance)).response.outputSpeech.ssml);
  }
}

converse(...process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
