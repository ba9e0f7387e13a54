import { LabIcon } from "@jupyterlab/ui-components";

/** A question mark in a speech bubble. */
export const tutorIcon = new LabIcon({
  name: "hinttutor:question",
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">
    <g class="hinttutor-icon" fill="none" stroke-width="2" stroke-linecap="round" stroke-linejoin="round">
      <path d="M5 2h14a3 3 0 0 1 3 3v11a3 3 0 0 1-3 3h-8l-5 4v-4H5a3 3 0 0 1-3-3V5a3 3 0 0 1 3-3z"/>
      <path d="M9.3 8.3a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3.9-1.3 1.5M12 15.4v.1"/>
    </g>
  </svg>`,
});
