"use strict";(self.rspackChunkhinttutor=self.rspackChunkhinttutor||[]).push([[1],{21(t,r,e){var n=e(22),o=e.n(n),a=e(23),i=(e.n(a))()(o());i.push([t.id,`/* The panel's own look comes from the kernel (hinttutor_ext/kernel/display/panel.css). */

.hinttutor-shows-marks .cm-editor :is(.hinttutor-mark-region, .hinttutor-mark-line) {
  background: color-mix(in srgb, var(--jp-brand-color1) 10%, transparent);
  box-shadow: inset 3px 0 var(--jp-brand-color1);
}

.hinttutor-shows-marks .cm-editor .hinttutor-mark-line {
  background: color-mix(in srgb, var(--jp-brand-color1) 16%, transparent);
}

.hinttutor-shows-marks .hinttutor-mark-expression {
  border-bottom: 2px solid var(--jp-brand-color1);
}

.hinttutor-icon {
  stroke: var(--jp-inverse-layout-color3);
}

[data-jp-item-name="hinttutor"] .jp-ToolbarButtonComponent-label {
  padding-left: 4px;
}

#hinttutor-weak-spots {
  box-sizing: border-box;
  padding: 4px 12px 12px;
  overflow-y: auto;
  background: var(--jp-layout-color1);
  color: var(--jp-ui-font-color1);
  font-size: var(--jp-ui-font-size1);
}

#hinttutor-weak-spots > button {
  margin-top: 12px;
  padding: 3px 10px;
  border: 1px solid var(--jp-border-color1);
  border-radius: 4px;
  background: none;
  color: inherit;
  font: inherit;
  cursor: pointer;
}

#hinttutor-weak-spots .hinttutor {
  margin: 0;
  padding: 0;
  border: 0;
  background: none;
  font-size: var(--jp-ui-font-size1);
}
`,""]),e.d(r,{},{A:i})},23(t){t.exports=function(t){var r=[];return r.toString=function(){return this.map(function(r){var e="",n=void 0!==r[5];return r[4]&&(e+="@supports (".concat(r[4],") {")),r[2]&&(e+="@media ".concat(r[2]," {")),n&&(e+="@layer".concat(r[5].length>0?" ".concat(r[5]):""," {")),e+=t(r),n&&(e+="}"),r[2]&&(e+="}"),r[4]&&(e+="}"),e}).join("")},r.i=function(t,e,n,o,a){"string"==typeof t&&(t=[[null,t,void 0]]);var i={};if(n)for(var s=0;s<this.length;s++){var c=this[s][0];null!=c&&(i[c]=!0)}for(var u=0;u<t.length;u++){var p=[].concat(t[u]);n&&i[p[0]]||(void 0!==a&&(void 0===p[5]||(p[1]="@layer".concat(p[5].length>0?" ".concat(p[5]):""," {").concat(p[1],"}")),p[5]=a),e&&(p[2]&&(p[1]="@media ".concat(p[2]," {").concat(p[1],"}")),p[2]=e),o&&(p[4]?(p[1]="@supports (".concat(p[4],") {").concat(p[1],"}"),p[4]=o):p[4]="".concat(o)),r.push(p))}},r}},22(t){t.exports=function(t){return t[1]}},15(t){var r=[];function e(t){for(var e=-1,n=0;n<r.length;n++)if(r[n].identifier===t){e=n;break}return e}function n(t,n){for(var o={},a=[],i=0;i<t.length;i++){var s=t[i],c=n.base?s[0]+n.base:s[0],u=o[c]||0,p="".concat(c," ").concat(u);o[c]=u+1;var l=e(p),d={css:s[1],media:s[2],sourceMap:s[3],supports:s[4],layer:s[5]};if(-1!==l)r[l].references++,r[l].updater(d);else{var f=function(t,r){var e=r.domAPI(r);return e.update(t),function(r){r?(r.css!==t.css||r.media!==t.media||r.sourceMap!==t.sourceMap||r.supports!==t.supports||r.layer!==t.layer)&&e.update(t=r):e.remove()}}(d,n);n.byIndex=i,r.splice(i,0,{identifier:p,updater:f,references:1})}a.push(p)}return a}t.exports=function(t,o){var a=n(t=t||[],o=o||{});return function(t){t=t||[];for(var i=0;i<a.length;i++){var s=e(a[i]);r[s].references--}for(var c=n(t,o),u=0;u<a.length;u++){var p=e(a[u]);0===r[p].references&&(r[p].updater(),r.splice(p,1))}a=c}}},17(t){var r={};t.exports=function(t,e){var n=function(t){if(void 0===r[t]){var e=document.querySelector(t);if(window.HTMLIFrameElement&&e instanceof window.HTMLIFrameElement)try{e=e.contentDocument.head}catch(t){e=null}r[t]=e}return r[t]}(t);if(!n)throw Error("Couldn't find a style target. This probably means that the value for the 'insert' parameter is invalid.");n.appendChild(e)}},19(t){t.exports=function(t){var r=document.createElement("style");return t.setAttributes(r,t.attributes),t.insert(r,t.options),r}},18(t,r,e){t.exports=function(t){var r=e.nc;r&&t.setAttribute("nonce",r)}},16(t){t.exports=function(t){if("u"<typeof document)return{update:function(){},remove:function(){}};var r=t.insertStyleElement(t);return{update:function(e){var n,o,a;n="",e.supports&&(n+="@supports (".concat(e.supports,") {")),e.media&&(n+="@media ".concat(e.media," {")),(o=void 0!==e.layer)&&(n+="@layer".concat(e.layer.length>0?" ".concat(e.layer):""," {")),n+=e.css,o&&(n+="}"),e.media&&(n+="}"),e.supports&&(n+="}"),(a=e.sourceMap)&&"u">typeof btoa&&(n+="\n/*# sourceMappingURL=data:application/json;base64,".concat(btoa(unescape(encodeURIComponent(JSON.stringify(a))))," */")),t.styleTagTransform(n,r,t.options)},remove:function(){var t;null===(t=r).parentNode||t.parentNode.removeChild(t)}}}},20(t){t.exports=function(t,r){if(r.styleSheet)r.styleSheet.cssText=t;else{for(;r.firstChild;)r.removeChild(r.firstChild);r.appendChild(document.createTextNode(t))}}},14(t,r,e){var n=e(15),o=e.n(n),a=e(16),i=e.n(a),s=e(17),c=e.n(s),u=e(18),p=e.n(u),l=e(19),d=e.n(l),f=e(20),h=e.n(f),v=e(21),m={};m.styleTagTransform=h(),m.setAttributes=p(),m.insert=c().bind(null,"head"),m.domAPI=i(),m.insertStyleElement=d(),o()(v.A,m),v.A&&v.A.locals&&v.A.locals}}]);